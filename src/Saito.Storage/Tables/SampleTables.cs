namespace Saito.Storage.Tables;

/// <summary>A tier's two tables: readings and mat frames.</summary>
public sealed class SampleTables : IDisposable
{
    private readonly Engine? _ownEngine;

    internal SampleTables(Engine engine, string prefix, KeyKind? key, bool ownsEngine = false)
    {
        _ownEngine = ownsEngine ? engine : null;
        Readings = new SampleTable<double>(engine, prefix + "Readings", key);
        Frames = new SampleTable<string>(engine, prefix + "Frames", key);
    }

    public SampleTable<double> Readings { get; }

    public SampleTable<string> Frames { get; }

    public SampleTable<T> Of<T>() => Readings as SampleTable<T> ?? (SampleTable<T>)(object)Frames;

    public void Dispose() => _ownEngine?.Dispose();
}
