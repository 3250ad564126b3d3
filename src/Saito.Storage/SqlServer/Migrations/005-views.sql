-- For other programs: docs/views.md. Saito itself reads none of them. Times are UTC.
-- DATEADD takes an int, so microseconds since 1970 go in as days, seconds and the rest.
CREATE VIEW dbo.StudentDevices AS
SELECT p.Id AS StudentId, p.Name AS Student, c.Name AS Class, a.Device,
    DATEADD(microsecond, CAST(a.FromTime % 1000000 AS int), DATEADD(second, CAST(a.FromTime / 1000000 % 86400 AS int),
        DATEADD(day, CAST(a.FromTime / 1000000 / 86400 AS int), CAST('1970-01-01' AS datetime2(6))))) AS FromTime,
    NULLIF(DATEADD(microsecond, CAST(a.ToTime % 1000000 AS int),
        DATEADD(second, CAST(a.ToTime / 1000000 % 86400 AS int),
        DATEADD(day, CAST(a.ToTime / 1000000 / 86400 AS int), CAST('1970-01-01' AS datetime2(6))))),
        CAST('9999-01-01' AS datetime2(6))) AS ToTime
FROM dbo.People p
JOIN dbo.Assignments a ON a.StudentId = p.Id
LEFT JOIN dbo.Classes c ON c.Id = a.ClassId;
GO

-- A reading that was sent again after its day was archived is in both tables until the next job.
-- The archived one came first.
CREATE VIEW dbo.DeviceReadings AS
SELECT r.Time, d.Name AS Device, h.Name AS Channel, r.Value
FROM dbo.Series s
JOIN dbo.Devices d ON d.Id = s.DeviceId
JOIN dbo.Channels h ON h.Id = s.ChannelId
CROSS APPLY (
    SELECT old.Time, old.Value FROM dbo.ArchivedReadings old
    WHERE old.DeviceId = s.DeviceId AND old.ChannelId = s.ChannelId
    UNION ALL
    SELECT hot.Time, hot.Value FROM dbo.Readings hot WHERE hot.DeviceId = s.DeviceId AND hot.ChannelId = s.ChannelId
        AND NOT EXISTS (SELECT 1 FROM dbo.ArchivedReadings old
            WHERE old.DeviceId = hot.DeviceId AND old.ChannelId = hot.ChannelId AND old.Time = hot.Time)
) r;
GO

-- The database's own comparison would give a student the readings of a device whose name differs
-- in case or in trailing spaces.
CREATE VIEW dbo.StudentReadings AS
SELECT r.Time, w.StudentId, w.Student, w.Class, r.Device, r.Channel, r.Value
FROM dbo.StudentDevices w
JOIN dbo.DeviceReadings r ON r.Device COLLATE Latin1_General_BIN2 = w.Device COLLATE Latin1_General_BIN2
    AND DATALENGTH(r.Device) = DATALENGTH(w.Device)
    AND r.Time >= w.FromTime AND r.Time < COALESCE(w.ToTime, CAST('9999-01-01' AS datetime2(6)));
GO
