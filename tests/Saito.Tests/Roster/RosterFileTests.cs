using System.Text;
using ClosedXML.Excel;
using Saito.Classroom;
using Saito.Classroom.Roster;
using Saito.Pipeline.Importing;

namespace Saito.Tests.Roster;

public sealed class RosterFileTests : IDisposable
{
    private const string Expected = "Zoë Ruiz 2015-03-25 Owls z@example.org|Al Wu 2014-04-05 Owls ";

    private readonly TestSchool _school = new();

    public void Dispose() => _school.Dispose();

    [Theory]
    [InlineData(
        "utf-8",
        "# Exported today\n# By the office\nName,Date of birth,Class,Parent email\n"
            + "Zoë Ruiz,2015-03-25,Owls,z@example.org\nAl Wu,2014-04-05,Owls,"
    )]
    [InlineData(
        "windows-1252",
        "Students\r\n\r\nFIRST NAME;Surname;D.O.B.;Group;E-mail\r\n"
            + "Zoë;Ruiz;25.03.2015;Owls;z@example.org\r\n;;;;\r\nAl;Wu;05.04.2014;Owls;\r\n"
    )]
    [InlineData(
        "utf-16",
        "Student\tDOB\tClass\tGuardian e-mail\n Zoë  Ruiz \t3/25/15\tOwls\tz@example.org\nAl Wu\t4/5/14\tOwls\t"
    )]
    [InlineData("utf-8", "Name,Born,Class,Email\nZoë Ruiz,\"March 25th, 2015\",Owls,z@example.org\nAl Wu,41734,Owls,")]
    public void AFileAsAnOfficeSavesItGivesTheSameRoster(string encoding, string text)
    {
        Encoding.RegisterProvider(CodePagesEncodingProvider.Instance);
        var bytes = Encoding.GetEncoding(encoding);

        Assert.Equal(Expected, Describe(Read([.. bytes.Preamble, .. bytes.GetBytes(text)])));
    }

    [Fact]
    public void SoDoesAWorkbook()
    {
        using var book = new XLWorkbook();
        using var file = new MemoryStream();
        var sheet = book.AddWorksheet();
        sheet.Cell("A1").Value = "Spring term";
        sheet
            .Cell("B3")
            .InsertData(
                new object[][]
                {
                    ["Name", "Birthday", "Class", "School email"],
                    ["Zoë Ruiz", new DateTime(2015, 3, 25), "Owls", "z@example.org"],
                    ["Al Wu", new DateTime(2014, 4, 5), "Owls", ""],
                }
            );
        book.SaveAs(file);

        Assert.Equal(Expected, Describe(Read(file.ToArray(), "roster.xlsx")));
        Assert.Throws<SchoolException>(() => Read([1, 2, 3], "roster.xlsx"));
    }

    [Fact]
    public void ADateThatCouldBeEitherIsAQuestionAndNoGuess()
    {
        var file = "Name,DOB\nAl,03/04/2015\nBo,05/05/2015"u8.ToArray();

        Assert.Contains("03/04/2015", Read(file).Question, StringComparison.Ordinal);
        Assert.StartsWith("Al 2015-03-04", Describe(Read(file, order: DateOrder.Mdy)), StringComparison.Ordinal);
    }

    [Fact]
    public void EachBadRowNamesItsCauseAndImportingTheRestTwiceChangesNothing()
    {
        var file = Encoding.UTF8.GetBytes(
            "Name,DOB,Role,Badge,Email,Class\nAl,2015-01-01,Aide,,,Owls\n,2015-01-01,,,,\nBo,soon,,,,\n"
                + "Ca,2099-01-01,,,,\nDo,,cook,,,\nEd,,,011,,\nFa,,,,a@b@c,\n"
                + "al,2015-01-01,,,,\nBEN,2013-02-03,,,,Owls\nTotal,,,,,\nGo,,,1.23E+11,,\nHa,,,12.0,,"
        );

        Assert.All(
            Read(file)
                .Lines.Where(line => line.Problem is not null)
                .Zip([
                    "the name",
                    "not a date",
                    "future",
                    "neither student",
                    "badge id",
                    "e-mail",
                    "also in row 2",
                    "not a person",
                    "rounded",
                    "badge id 12 is",
                ]),
            pair => Assert.Contains(pair.Second, pair.First.Problem, StringComparison.Ordinal)
        );
        Assert.Equal([2, 10], Read(file).Lines.Where(line => line.Problem is null).Select(line => line.Line));
        for (var time = 0; time < 2; time++)
        {
            _school.School.ChangeRoster(Read(file).Save);
            var state = _school.School.State;
            Assert.Equal(
                (5, 3, 2, 2),
                (state.People.Count, state.Classes.Count, state.ClassesOf(12).Count(), state.Contacts[12].Count())
            );
        }
    }

    [Theory]
    [InlineData("Name,Phone\nBen,555", "parent12@example.org 555 True|quiet@example.org  False")]
    [InlineData("Name,Email,Email\nBen,new@example.org,", "new@example.org  True|quiet@example.org  False")]
    [InlineData("Name,Email\nBen,quiet@example.org", "quiet@example.org  False")]
    public void AContactGoesOnlyWhenAnotherAddressTakesItsPlace(string file, string contacts) =>
        Assert.Equal(
            contacts,
            string.Join(
                '|',
                Assert
                    .Single(Read(Encoding.UTF8.GetBytes(file)).Lines)
                    .Contacts.Select(one => $"{one.Email} {one.Phone} {one.Notify}")
            )
        );

    [Fact]
    public void NoCellIsDroppedAndNoTwoChildrenAreMadeOne()
    {
        var lines = Read(
            (
                "Name,Surname,DOB,Comments,Medical notes\nAl,Wu,,New,Epilepsy\n"u8
                + "Al Ng,Ng,,,\nBen,,2015-01-01,,\nBen,,2016-01-01,,"u8
            ).ToArray()
        ).Lines;

        Assert.Equal(
            ["Al Wu New\nEpilepsy", "Al Ng ", "Ben "],
            lines[..3].Select(line => $"{line.Person!.Name} {line.Person.Notes}")
        );
        Assert.Contains("row 4", lines[3].Problem, StringComparison.Ordinal);
    }

    private static string Describe(RosterFile roster) =>
        string.Join(
            '|',
            roster.Lines.Select(line =>
                line.Problem
                ?? $"{line.Name} {DateOnly.FromDayNumber(line.Person!.BornDay!.Value):O} {string.Concat(line.Classes)} "
                    + $"{string.Concat(line.Contacts.Select(contact => contact.Email))}"
            )
        );

    private RosterFile Read(byte[] file, string name = "roster.csv", DateOrder? order = null) =>
        RosterFile.Read(Sheet.Read(file, name), order, _school.School.State, _school.Clock.Today);
}
