using Microsoft.Playwright;
using Saito.EndToEnd.Tests.Support;

namespace Saito.EndToEnd.Tests.Browser;

public sealed class TakeOverTests : TwoClasses
{
    [Fact]
    public async Task ATeacherTakesTheBandsFromALessonThatWasNotEnded()
    {
        await using var chromium = await PageChecks.StartChromiumAsync();
        using var band = RawMqttClient.Connect(Saito.Api.MqttPort, await Saito.Api.AddDeviceAsync("band"));
        band.Publish("saito/band", """{"hr":70}""");
        var cranes = Classes[0];
        var tigers = Classes[1];
        await Admin.SubmitAsync("/devices/band", ("classId", cranes.Class), ("studentId", cranes.Student));
        await Admin.SubmitAsync($"/classes/{cranes.Class}?handler=Start");
        await Admin.SubmitAsync($"/classes/{cranes.Class}?handler=End");
        await Admin.SubmitAsync("/devices/band", ("classId", tigers.Class), ("studentId", tigers.Student));
        await Admin.SubmitAsync($"/classes/{tigers.Class}?handler=Start");

        var teacher = await chromium.OpenAsync(Saito.Api.Http.BaseAddress!.AbsoluteUri);
        await teacher.EnterAsync("User name", "teacher");
        await teacher.EnterAsync("Password", Secrets[^1]);
        await teacher.Keyboard.PressAsync("Enter");
        await teacher.PressAsync("Start the lesson");
        await teacher.SeeAsync("End lesson");
        await teacher.FollowAsync("Devices");
        await teacher.SeeAsync("still has band");
        await teacher.InspectAsync("take-over");
        await teacher.PressAsync("Take them over");
        await teacher.GetByText("still has band").WaitForAsync(new() { State = WaitForSelectorState.Detached });
        await teacher.FollowAsync("Live");
        band.Publish("saito/band", """{"hr":83}""");

        await teacher.Locator(".tile").GetByText("83", new() { Exact = true }).WaitForAsync();
        Assert.Empty(chromium.Errors);
    }
}
