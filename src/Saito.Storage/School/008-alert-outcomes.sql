-- Both stores run this script.
ALTER TABLE Alerts ADD Outcome int NOT NULL DEFAULT 0;
ALTER TABLE Alerts ADD OutcomeBy nvarchar(300) NULL;
ALTER TABLE Alerts ADD OutcomeAt bigint NULL;
ALTER TABLE Alerts ADD ConfirmedAt bigint NOT NULL DEFAULT 0;
ALTER TABLE Alerts ADD IsLow bit NOT NULL DEFAULT 0;
ALTER TABLE Alerts ADD IsMissed bit NOT NULL DEFAULT 0;
CREATE INDEX AlertsByStudent ON Alerts (StudentId);
