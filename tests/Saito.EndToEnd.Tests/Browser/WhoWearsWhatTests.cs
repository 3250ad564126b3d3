using Microsoft.Playwright;
using Saito.EndToEnd.Tests.Support;

namespace Saito.EndToEnd.Tests.Browser;

public sealed class WhoWearsWhatTests : TwoClasses
{
    private (long Class, long Student) Cranes => Classes[0];

    private (long Class, long Student) Tigers => Classes[1];

    [Fact]
    public async Task ABandChangesClassOnlyWhenATeacherTakesItAndTheOtherClassIsTold()
    {
        await using var chromium = await PageChecks.StartChromiumAsync();
        using var band = await ConnectAsync("band", """{"hr":70}""");
        await GiveAsync("band", Tigers);
        await Admin.SubmitAsync($"/classes/{Tigers.Class}?handler=Start");
        var teacher = await SignInAsync(chromium);

        // In a first lesson, Saito does not know who should get the band.
        await teacher.PressAsync("Start the lesson");
        await teacher.SeeAsync("Tigers began a lesson");
        await teacher.InspectAsync("offer");
        await teacher.PressAsync("Take them over");
        await teacher.SeeAsync("This class took band from Tigers");
        await teacher.FollowAsync("band · Wrist band");
        await teacher.PressAsync("Student of Cranes");
        await teacher.SeeAsync("With students");
        await Admin.SubmitAsync($"/classes/{Cranes.Class}?handler=End");
        await Admin.SubmitAsync($"/classes/{Tigers.Class}?handler=End");

        // In the next, it does.
        await GiveAsync("band", Tigers);
        await teacher.FollowAsync("Live");
        await teacher.SeeAsync("Nobody has a device now");
        await teacher.PressAsync("Start the lesson");
        await teacher.SeeAsync("End lesson");
        await teacher.SeeAsync("Tigers has handed out band");
        await teacher.PressAsync("Take them over");
        await teacher.SeeAsync("Waiting for a signal");

        Assert.Contains("has not been given", await GiveAsync("band", Tigers), StringComparison.Ordinal);
        await GiveAsync("band", Tigers, ("takeFrom", Cranes.Class));
        await teacher.SeeAsync("Tigers took band from this class");
        Assert.Empty(chromium.Errors);
    }

    [Fact]
    public async Task AStudentWithOnlyAMatGetsABandAndThenASpareWhichCanBeCorrected()
    {
        await using var chromium = await PageChecks.StartChromiumAsync();
        using var mat = await ConnectAsync("mat", """{"cop_x":1}""");
        using var band = await ConnectAsync("band", """{"hr":70}""");
        await Saito.Api.AddDeviceAsync("spare");
        await GiveAsync("mat", Cranes);
        await Admin.SubmitAsync($"/classes/{Cranes.Class}?handler=Start");
        await Admin.SubmitAsync($"/classes/{Cranes.Class}?handler=End");
        var teacher = await SignInAsync(chromium);
        await teacher.SeeAsync("Nobody has a device now");

        await teacher.PressAsync("Start the lesson");
        await teacher.SeeAsync("No band");
        Assert.False(await teacher.GetByText("Nobody has a device now").IsVisibleAsync());
        await teacher.InspectAsync("no-band");
        await teacher.FollowAsync("Give a band");
        await teacher.SeeAsync("Tap the device to give");
        await teacher.InspectAsync("give-a-band");
        await teacher.PressAsync("band · Wrist band");
        await teacher.SeeAsync("Tap a device and then a student");
        await teacher.GotoAsync($"/classes/{Cranes.Class}/devices?student={Cranes.Student}");
        await teacher.PressAsync("spare ·");
        await teacher.SeeAsync("Is spare a replacement?");
        await teacher.InspectAsync("replacement");
        await teacher.PressAsync("Yes, take band back");
        await teacher.SeeAsync("With students");

        await teacher.GotoAsync($"/students/{Cranes.Student}/devices");
        var span = teacher.GetByRole(AriaRole.Form, new() { Name = "band from" });
        Assert.NotEmpty(await span.GetByLabel("Until").InputValueAsync());
        await span.GetByLabel("Worn by").SelectOptionAsync("0");
        await span.GetByRole(AriaRole.Button).ClickAsync();
        await teacher.SeeAsync("band now belongs to nobody");
        Assert.Equal(0, await span.CountAsync());
        await teacher.InspectAsync("corrected");
        await teacher.PressAsync("Undo");
        await span.WaitForAsync();
        Assert.Empty(chromium.Errors);
    }

    private async Task<RawMqttClient> ConnectAsync(string device, string payload)
    {
        var client = RawMqttClient.Connect(Saito.Api.MqttPort, await Saito.Api.AddDeviceAsync(device));
        client.Publish($"saito/{device}", payload);
        return client;
    }

    private Task<string> GiveAsync(string device, (long Class, long Student) to, params (string, object)[] answers) =>
        Admin.SubmitAsync($"/devices/{device}", [("classId", to.Class), ("studentId", to.Student), .. answers]);

    private async Task<IPage> SignInAsync(Chromium chromium)
    {
        var teacher = await chromium.OpenAsync(Saito.Api.Http.BaseAddress!.AbsoluteUri);
        await teacher.SetViewportSizeAsync(1024, 768);
        await teacher.EnterAsync("User name", "teacher");
        await teacher.EnterAsync("Password", Secrets[^1]);
        await teacher.Keyboard.PressAsync("Enter");
        return teacher;
    }
}
