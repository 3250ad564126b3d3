namespace Saito.Storage.School;

public enum PhaseKind
{
    Other = 0,
    Sitting = 1,
    Standing = 2,
    Movement = 3,
}
