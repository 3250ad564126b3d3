namespace Saito.Classroom.Roster;

/// <summary>What a column of a roster file holds.</summary>
internal enum RosterField
{
    Unused,
    Name,
    FirstName,
    LastName,
    Born,
    Class,
    Role,
    Badge,
    Notes,
    ContactEmail,
    ContactPhone,
    ContactName,
}
