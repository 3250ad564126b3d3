namespace Saito.Classroom.Sway;

/// <summary>The range holds more than an analysis takes. The message is meant for the user.</summary>
public sealed class RangeTooLongException(string message) : Exception(message);
