namespace Saito.Classroom.Live;

public enum TileState
{
    NoDevice,
    Waiting,
    Live,
    Stale,
}
