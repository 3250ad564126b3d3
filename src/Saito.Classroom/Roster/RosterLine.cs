using Saito.Storage.School;

namespace Saito.Classroom.Roster;

/// <summary>A row of a roster file: a person, or why it is none.</summary>
public sealed record RosterLine(
    int Line,
    string Name,
    Person? Person,
    bool IsNew,
    string[] Classes,
    Contact[] Contacts,
    string? Problem
);
