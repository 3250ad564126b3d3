-- Both stores run this script. The class that ended an assignment by taking its device, or 0.
ALTER TABLE Assignments ADD TakenByClassId bigint NOT NULL DEFAULT 0;
