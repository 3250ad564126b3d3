CREATE TABLE Settings (Name TEXT NOT NULL PRIMARY KEY, Value TEXT NOT NULL);
INSERT INTO Settings (Name, Value) VALUES ('key', '$key$');

CREATE TABLE Devices (
    Id INTEGER PRIMARY KEY,
    Name TEXT NOT NULL,
    NameHash BLOB NOT NULL UNIQUE,
    TokenHash BLOB,
    Gateway INTEGER NOT NULL,
    Mappings TEXT,
    Revision INTEGER NOT NULL
);

CREATE TABLE Channels (Id INTEGER PRIMARY KEY, Name TEXT NOT NULL, NameHash BLOB NOT NULL UNIQUE);

CREATE TABLE Series (DeviceId INTEGER NOT NULL, ChannelId INTEGER NOT NULL, PRIMARY KEY (DeviceId, ChannelId))
    WITHOUT ROWID;

-- Time is microseconds since 1970 UTC. Value has no type because a REAL column turns -0.0 into 0.
CREATE TABLE Readings (
    $idColumn$
    DeviceId INTEGER NOT NULL,
    ChannelId INTEGER NOT NULL,
    Time INTEGER NOT NULL,
    Value NOT NULL,
    PRIMARY KEY ($keyColumns$)
) WITHOUT ROWID;

CREATE TABLE Frames (
    $idColumn$
    DeviceId INTEGER NOT NULL,
    ChannelId INTEGER NOT NULL,
    Time INTEGER NOT NULL,
    Value TEXT NOT NULL,
    PRIMARY KEY ($keyColumns$)
);

CREATE TABLE Rejects (
    Id INTEGER PRIMARY KEY,
    Fingerprint BLOB NOT NULL UNIQUE,
    Time INTEGER NOT NULL,
    DeviceHash BLOB NOT NULL,
    Device TEXT NOT NULL,
    Topic TEXT NOT NULL,
    Payload TEXT NOT NULL,
    Reason TEXT NOT NULL,
    Readings INTEGER NOT NULL
);
CREATE INDEX RejectsByDevice ON Rejects (DeviceHash, Id);
