namespace Saito.Server.Configuration;

/// <summary>A mistake that the person at the terminal can mend. It is shown as its message alone.</summary>
internal sealed class UserException(string message) : Exception(message);
