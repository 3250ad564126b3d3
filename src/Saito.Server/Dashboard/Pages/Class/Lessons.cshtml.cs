using Saito.Storage.School;

namespace Saito.Server.Dashboard.Pages.Class;

internal sealed class LessonsModel : ClassPage
{
    public List<Lesson> Lessons { get; private set; } = [];

    protected override async Task LoadAsync() =>
        Lessons = await QueryAsync(() => School.Store.Lessons.OfClass(Class.Id));
}
