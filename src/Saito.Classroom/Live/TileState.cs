namespace Saito.Classroom.Live;

public enum TileState
{
    NoDevice,

    /// <summary>The student has a mat or the like, and nothing that measures a vital sign.</summary>
    NoBand,
    Waiting,
    Live,
    Stale,
}
