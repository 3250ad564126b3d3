namespace Saito.Server.Configuration;

/// <summary>A mistake that the person at the terminal can fix. It is shown without a stack trace.</summary>
internal sealed class UserException(string message) : Exception(message);
