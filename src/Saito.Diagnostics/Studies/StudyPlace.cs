using Saito.Storage;
using Saito.Storage.Database;

namespace Saito.Diagnostics.Studies;

/// <summary>
/// Where to measure. Scratch folders are made inside the store's data folder and <paramref name="ArchiveFolder"/>.
/// </summary>
public sealed record StudyPlace(StoreOptions Store, string ArchiveFolder);
