using Saito.Storage.School;

namespace Saito.Classroom.Roster;

/// <summary>Merges the contacts in a row of a roster file with those that the person already has.</summary>
internal static class RosterContacts
{
    /// <summary>A contact goes only when another address takes its place.</summary>
    public static Contact[] Merge(RosterRow row, List<Contact> before)
    {
        var given = Read(row);
        var unmatched = before.ToList();
        var merged = new List<Contact>();
        foreach (var (place, contact) in given.Index())
        {
            if (RosterEdits.IsBlank(contact))
            {
                continue;
            }

            if (FindMatch(contact, unmatched, before.ElementAtOrDefault(place)) is { } known)
            {
                unmatched.Remove(known);
                merged.Add(Updated(known, contact));
            }
            else
            {
                merged.Add(contact);
            }
        }

        foreach (var old in unmatched)
        {
            var addressInItsPlace = given.ElementAtOrDefault(before.IndexOf(old))?.Email;
            if (string.IsNullOrEmpty(addressInItsPlace))
            {
                merged.Add(old);
            }
        }

        return [.. merged];
    }

    /// <summary>The nth name goes with the nth address and number. Blank ones keep their places.</summary>
    private static List<Contact> Read(RosterRow row)
    {
        var names = row.All(RosterField.ContactName);
        var emails = row.All(RosterField.ContactEmail);
        var phones = row.All(RosterField.ContactPhone);
        var count = Math.Max(names.Length, Math.Max(emails.Length, phones.Length));
        var contacts = new List<Contact>();
        for (var index = 0; index < count; index++)
        {
            var addresses = emails.ElementAtOrDefault(index) ?? "";
            foreach (var address in addresses.Split([';', ','], StringSplitOptions.TrimEntries))
            {
                var contact = new Contact
                {
                    Name = names.ElementAtOrDefault(index) ?? "",
                    Email = address,
                    Phone = phones.ElementAtOrDefault(index) ?? "",
                    Notify = true,
                };
                contacts.Add(RosterEdits.Checked(contact));
            }
        }

        return contacts;
    }

    /// <summary>By address, or else by name. A phone number alone belongs to the contact in the same place.</summary>
    private static Contact? FindMatch(Contact contact, List<Contact> unmatched, Contact? inSamePlace)
    {
        if (contact.Name.Length == 0 && contact.Email.Length == 0)
        {
            return unmatched.Find(other => other == inSamePlace);
        }

        return unmatched.Find(other => IsSame(other.Email, contact.Email))
            ?? unmatched.Find(other => IsSame(other.Name, contact.Name));
    }

    private static Contact Updated(Contact known, Contact given) =>
        RosterEdits.Checked(
            new Contact
            {
                Name = given.Name.Length > 0 ? given.Name : known.Name,
                Email = given.Email.Length > 0 ? given.Email : known.Email,
                Phone = given.Phone.Length > 0 ? given.Phone : known.Phone,

                // Someone who was taken off the arrival mail stays off it.
                Notify = known.Notify || known.Email.Length == 0,
            }
        );

    private static bool IsSame(string one, string other) =>
        one.Length > 0 && one.Equals(other, StringComparison.OrdinalIgnoreCase);
}
