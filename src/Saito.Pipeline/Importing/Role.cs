namespace Saito.Pipeline.Importing;

/// <summary>What a table's column holds.</summary>
internal enum Role
{
    /// <summary>The values of the channel that the heading names.</summary>
    Channel,
    Unused,
    Time,
    Date,
    Device,

    /// <summary>In a long table, the name of each row's channel.</summary>
    Name,

    /// <summary>In a long table, each row's value.</summary>
    Value,

    /// <summary>In a long table, the unit of each row's value.</summary>
    Unit,
}
