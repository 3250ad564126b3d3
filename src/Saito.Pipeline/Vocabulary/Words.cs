using System.Collections;
using System.Text;
using Saito.Pipeline.Devices;

namespace Saito.Pipeline.Vocabulary;

/// <summary>A table of words in which case and separators do not count, so that heartRate, heart_rate and "Heart Rate" are one.</summary>
internal sealed class Words<T> : IEnumerable<T>
    where T : class
{
    private const int LongestWord = 32;

    private readonly Dictionary<byte[], T>.AlternateLookup<ReadOnlySpan<byte>> _entries =
        new Dictionary<byte[], T>(Utf8Comparer.Instance).GetAlternateLookup<ReadOnlySpan<byte>>();

    /// <summary>Adds spellings that are in lower case, without separators, and set apart by spaces.</summary>
    public void Add(string spellings, T meaning) => Array.ForEach(spellings.Split(' '), word => _entries.Dictionary.Add(Encoding.UTF8.GetBytes(word), meaning));

    public T? Find(string word) => Find(Encoding.UTF8.GetBytes(word));

    public T? Find(ReadOnlySpan<byte> word)
    {
        if (word.Length > LongestWord)
        {
            return null;
        }

        Span<byte> plain = stackalloc byte[LongestWord];
        var length = 0;
        foreach (var letter in word)
        {
            if ((char)letter is not ('_' or '-' or ' ' or '.'))
            {
                plain[length++] = char.IsAsciiLetterUpper((char)letter) ? (byte)(letter | 0x20) : letter;
            }
        }

        return _entries.TryGetValue(plain[..length], out var meaning) ? meaning : null;
    }

    public IEnumerator<T> GetEnumerator() => _entries.Dictionary.Values.GetEnumerator();

    IEnumerator IEnumerable.GetEnumerator() => GetEnumerator();
}
