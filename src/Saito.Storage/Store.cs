using Saito.Storage.Catalog;
using Saito.Storage.Embedded;
using Saito.Storage.SqlServer;
using Saito.Storage.Tables;

namespace Saito.Storage;

/// <summary>Saito's database. Every call blocks, and fails only with <see cref="StoreException"/>.</summary>
public sealed class Store : IDisposable
{
    private readonly Engine _engine;

    public Store(StoreOptions options)
    {
        IsEmbedded = string.IsNullOrEmpty(options.SqlServer);
        _engine = IsEmbedded ? new SqliteEngine(Path.Combine(options.DataFolder, "saito.db"), options.Key) : new SqlServerEngine(options);
        Devices = new DeviceTable(_engine);
        Series = new SeriesTable(_engine);
        Rejects = new RejectTable(_engine);
        Readings = new SampleTable<double>(_engine, "Readings");
        Frames = new SampleTable<string>(_engine, "Frames");
    }

    public bool IsEmbedded { get; }

    public KeyKind Key => _engine.Key;

    public DeviceTable Devices { get; }

    public SeriesTable Series { get; }

    public RejectTable Rejects { get; }

    public SampleTable<double> Readings { get; }

    public SampleTable<string> Frames { get; }

    /// <summary>Creates or migrates the schema now, rather than at first use.</summary>
    public void Prepare() => _engine.Prepare();

    public void Dispose() => _engine.Dispose();
}
