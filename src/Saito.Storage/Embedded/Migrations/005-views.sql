-- For other programs: docs/views.md. Saito itself reads none of them. Times are UTC.
CREATE INDEX DevicesByName ON Devices (Name);

CREATE VIEW StudentDevices AS
SELECT p.Id AS StudentId, p.Name AS Student, c.Name AS Class, a.Device,
    strftime('%Y-%m-%d %H:%M:%S', a.FromTime / 1000000, 'unixepoch')
        || printf('.%06d', a.FromTime % 1000000) AS FromTime,
    CASE WHEN a.ToTime < 253370764800000000
        THEN strftime('%Y-%m-%d %H:%M:%S', a.ToTime / 1000000, 'unixepoch') || printf('.%06d', a.ToTime % 1000000)
    END AS ToTime
FROM People p
JOIN Assignments a ON a.StudentId = p.Id
LEFT JOIN Classes c ON c.Id = a.ClassId;

-- CROSS JOIN fixes the order of the tables, so that the readings come last and are found by their key.
CREATE VIEW DeviceReadings AS
SELECT strftime('%Y-%m-%d %H:%M:%S', r.Time / 1000000, 'unixepoch') || printf('.%06d', r.Time % 1000000) AS Time,
    d.Name AS Device, h.Name AS Channel,
    CAST(r.Value AS REAL) AS Value, r.Time AS UnixMicroseconds
FROM Devices d
CROSS JOIN Series s ON s.DeviceId = d.Id
CROSS JOIN Channels h ON h.Id = s.ChannelId
$allReadings$;

CREATE VIEW StudentReadings AS
SELECT strftime('%Y-%m-%d %H:%M:%S', r.Time / 1000000, 'unixepoch') || printf('.%06d', r.Time % 1000000) AS Time,
    p.Id AS StudentId, p.Name AS Student, c.Name AS Class, d.Name AS Device, h.Name AS Channel,
    CAST(r.Value AS REAL) AS Value, r.Time AS UnixMicroseconds
FROM People p
CROSS JOIN Assignments a ON a.StudentId = p.Id
LEFT JOIN Classes c ON c.Id = a.ClassId
CROSS JOIN Devices d ON d.Name = a.Device
CROSS JOIN Series s ON s.DeviceId = d.Id
CROSS JOIN Channels h ON h.Id = s.ChannelId
$assignedReadings$;
