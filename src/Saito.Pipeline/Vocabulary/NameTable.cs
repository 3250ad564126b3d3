using System.Collections;
using System.Text;

namespace Saito.Pipeline.Vocabulary;

/// <summary>
/// A table of words in which case and separators do not count, so that heartRate, heart_rate and "Heart Rate" are one.
/// </summary>
internal sealed class NameTable<T> : IEnumerable<T>
    where T : class
{
    private const int LongestWord = 32;

    // By a hash that is worked out while the separators are dropped. The words are fixed, so a sender cannot crowd the
    // table.
    private readonly Dictionary<ulong, (byte[] Word, T Meaning)> _entries = [];

    /// <summary>Adds spellings that are in lower case, without separators, and set apart by spaces.</summary>
    public void Add(string spellings, T meaning)
    {
        foreach (var word in spellings.Split(' ').Select(Encoding.UTF8.GetBytes))
        {
            _entries.Add(word.Aggregate(0UL, Mix), (word, meaning));
        }
    }

    public T? Find(string word) => Find(Encoding.UTF8.GetBytes(word));

    public T? Find(ReadOnlySpan<byte> word)
    {
        if (word.Length > LongestWord)
        {
            return null;
        }

        Span<byte> plain = stackalloc byte[LongestWord];
        var length = 0;
        var hash = 0UL;
        foreach (var letter in word)
        {
            if ((char)letter is not ('_' or '-' or ' ' or '.'))
            {
                var lowerCase = char.IsAsciiLetterUpper((char)letter) ? (byte)(letter | 0x20) : letter;
                plain[length++] = lowerCase;
                hash = Mix(hash, lowerCase);
            }
        }

        return _entries.TryGetValue(hash, out var entry) && plain[..length].SequenceEqual(entry.Word)
            ? entry.Meaning
            : null;
    }

    public IEnumerator<T> GetEnumerator() => _entries.Values.Select(entry => entry.Meaning).GetEnumerator();

    IEnumerator IEnumerable.GetEnumerator() => GetEnumerator();

    private static ulong Mix(ulong hash, byte letter) => (hash * 257) + letter;
}
