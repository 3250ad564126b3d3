namespace Saito.Storage.School;

/// <summary>
/// A change that may also write to the roster, after which every server reads the roster again. Those writes are in
/// <see cref="PeopleWrites"/>, <see cref="ClassWrites"/>, <see cref="AccountWrites"/> and <see cref="ErasureWrites"/>.
/// </summary>
/// <param name="seenRevision">The roster's revision when the caller decided on the change.</param>
/// <param name="stateOf">Each class at that time.</param>
public sealed class RosterChange(long seenRevision, Func<long, ClassState> stateOf) : ClassChange(stateOf)
{
    internal long SeenRevision => seenRevision;
}
