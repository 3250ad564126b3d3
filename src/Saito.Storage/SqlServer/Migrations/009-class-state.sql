-- How often the roster (id 0) and each class have been changed. A missing row stands for 0, and for an idle class.
-- In this script, 253370764800000000 is the end of a lesson or an assignment that has not ended.
CREATE TABLE dbo.Revisions (Id bigint NOT NULL PRIMARY KEY, Revision bigint NOT NULL);

-- The database's own comparison would join devices whose names differ in case or in trailing spaces.
ALTER TABLE dbo.Assignments ADD DeviceBytes AS CAST(Device AS varbinary(512)) PERSISTED;
GO

INSERT INTO dbo.Revisions (Id, Revision)
SELECT ClassId, 1 FROM dbo.Lessons WHERE ToTime = 253370764800000000
UNION
SELECT ClassId, 1 FROM dbo.Assignments WHERE ToTime = 253370764800000000;
DELETE FROM dbo.Settings WHERE Name = 'schoolRevision';

-- Two servers could each open a lesson for one class, or give out one device. The screens showed the newest, so that
-- one stays open. Each older one is kept, and ends where the next began.
UPDATE dbo.Lessons SET ToTime = CASE WHEN NextFrom > FromTime THEN NextFrom ELSE FromTime END
FROM (
    SELECT Id AS OpenId, LEAD(FromTime) OVER (PARTITION BY ClassId ORDER BY Id) AS NextFrom
    FROM dbo.Lessons WHERE ToTime = 253370764800000000
) AS OpenLessons
WHERE Id = OpenId AND NextFrom IS NOT NULL;

UPDATE dbo.Assignments SET ToTime = CASE WHEN NextFrom > FromTime THEN NextFrom ELSE FromTime END
FROM (
    SELECT Id AS OpenId, LEAD(FromTime) OVER (PARTITION BY DeviceBytes ORDER BY Id) AS NextFrom
    FROM dbo.Assignments WHERE ToTime = 253370764800000000
) AS OpenAssignments
WHERE Id = OpenId AND NextFrom IS NOT NULL;

-- A second row for the same member of a class says nothing that the first does not.
DELETE FROM dbo.Members WHERE Id NOT IN (SELECT MIN(Id) FROM dbo.Members GROUP BY ClassId, MemberId);

-- Without the casts the number would be a decimal, and SQL Server refuses a filter that has to convert its column.
CREATE UNIQUE INDEX OneOpenLessonPerClass ON dbo.Lessons (ClassId)
WHERE ToTime = CAST(253370764800000000 AS bigint);
CREATE UNIQUE INDEX OneOpenAssignmentPerDevice ON dbo.Assignments (DeviceBytes)
WHERE ToTime = CAST(253370764800000000 AS bigint);
CREATE UNIQUE INDEX OnePlacePerMember ON dbo.Members (ClassId, MemberId);
CREATE INDEX AssignmentsByClass ON dbo.Assignments (ClassId, ToTime);
GO
