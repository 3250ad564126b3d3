using System.Text.Json.Nodes;

namespace Saito.EndToEnd.Tests.Dashboard;

/// <summary>One server with a signed-in admin for a class of tests, each of which adds what it needs.</summary>
public sealed class FormServer : IAsyncLifetime
{
    public Scratch Folder { get; } = new();

    public SaitoProcess Saito { get; private set; } = null!;

    public Staff Admin { get; private set; } = null!;

    public async ValueTask InitializeAsync()
    {
        Saito = await SaitoProcess.StartAsync(Folder.Path);
        Admin = await Staff.FirstAdminAsync(Saito);
    }

    public async Task<long> AddClassAsync(string name)
    {
        await Admin.SubmitAsync("/admin/classes/0", ("name", name), ("grace", 15));
        var classes = await ClassesAsync();
        return (long)classes.Single(one => (string?)one!["name"] == name)!["id"]!;
    }

    public async Task<long> AddStudentAsync(long classId, string name)
    {
        await Admin.SubmitAsync("/admin/roster/0", ("name", name), ("classes", classId));
        return (await StudentsAsync(classId))[^1];
    }

    public async Task<List<long>> StudentsAsync(long classId)
    {
        var classes = await ClassesAsync();
        var students = classes.Single(one => (long)one!["id"]! == classId)!["students"]!.AsArray();
        return [.. students.Select(student => (long)student!["id"]!)];
    }

    public ValueTask DisposeAsync()
    {
        // A request that throws is logged, and would otherwise pass unseen.
        var log = Saito.Child.Output + Saito.Child.Errors;
        Admin.Dispose();
        Saito.Dispose();
        Folder.Dispose();
        Assert.DoesNotMatch("fail:|crit:|Unhandled", log);
        return ValueTask.CompletedTask;
    }

    private async Task<JsonArray> ClassesAsync() => (await Saito.Api.GetAsync("/api/classes")).AsArray();
}
