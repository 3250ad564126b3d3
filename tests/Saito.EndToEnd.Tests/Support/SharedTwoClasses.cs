namespace Saito.EndToEnd.Tests.Support;

/// <summary>As a class fixture, for tests that change nothing that the others need.</summary>
public sealed class SharedTwoClasses : TwoClasses;
