-- How often the roster (id 0) and each class have been changed. A missing row stands for 0, and for an idle class.
-- In this script, 253370764800000000 is the end of a lesson or an assignment that has not ended.
CREATE TABLE Revisions (Id bigint NOT NULL PRIMARY KEY, Revision bigint NOT NULL);
INSERT INTO Revisions (Id, Revision)
SELECT ClassId, 1 FROM Lessons WHERE ToTime = 253370764800000000
UNION
SELECT ClassId, 1 FROM Assignments WHERE ToTime = 253370764800000000;
DELETE FROM Settings WHERE Name = 'schoolRevision';

-- Two servers could each open a lesson for one class, or give out one device. The screens showed the newest, so that
-- one stays open. Each older one is kept, and ends where the next began.
UPDATE Lessons SET ToTime = max(FromTime, NextFrom)
FROM (
    SELECT Id AS OpenId, LEAD(FromTime) OVER (PARTITION BY ClassId ORDER BY Id) AS NextFrom
    FROM Lessons WHERE ToTime = 253370764800000000
)
WHERE Id = OpenId AND NextFrom IS NOT NULL;

UPDATE Assignments SET ToTime = max(FromTime, NextFrom)
FROM (
    SELECT Id AS OpenId, LEAD(FromTime) OVER (PARTITION BY Device ORDER BY Id) AS NextFrom
    FROM Assignments WHERE ToTime = 253370764800000000
)
WHERE Id = OpenId AND NextFrom IS NOT NULL;

-- A second row for the same member of a class says nothing that the first does not.
DELETE FROM Members WHERE Id NOT IN (SELECT MIN(Id) FROM Members GROUP BY ClassId, MemberId);

CREATE UNIQUE INDEX OneOpenLessonPerClass ON Lessons (ClassId) WHERE ToTime = 253370764800000000;
CREATE UNIQUE INDEX OneOpenAssignmentPerDevice ON Assignments (Device) WHERE ToTime = 253370764800000000;
CREATE UNIQUE INDEX OnePlacePerMember ON Members (ClassId, MemberId);
CREATE INDEX AssignmentsByClass ON Assignments (ClassId, ToTime);
