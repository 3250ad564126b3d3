CREATE TABLE Settings (Name TEXT NOT NULL PRIMARY KEY, Value TEXT NOT NULL);
INSERT INTO Settings (Name, Value) VALUES ('key', 'natural');

-- The ids are those of the main database. Value has no type because a REAL column turns -0.0 into 0.
CREATE TABLE ArchivedReadings (
    DeviceId INTEGER NOT NULL,
    ChannelId INTEGER NOT NULL,
    Time INTEGER NOT NULL,
    Value NOT NULL,
    PRIMARY KEY (DeviceId, ChannelId, Time)
) WITHOUT ROWID;

CREATE TABLE ArchivedFrames (
    DeviceId INTEGER NOT NULL,
    ChannelId INTEGER NOT NULL,
    Time INTEGER NOT NULL,
    Value TEXT NOT NULL,
    PRIMARY KEY (DeviceId, ChannelId, Time)
);
