namespace Saito.Diagnostics.Databases;

/// <summary>What a server answered, or why there is no answer.</summary>
public sealed record Answer<T>(T? Value, Unanswered? WhyNot = null)
    where T : class;
