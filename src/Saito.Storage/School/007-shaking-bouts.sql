-- Both stores run this script. A student's usual movement is learned from these rows.
CREATE TABLE ShakingBouts (
    StudentId bigint NOT NULL,
    FromTime bigint NOT NULL,
    ToTime bigint NOT NULL,
    SteadySeconds int NOT NULL,
    Hertz float NOT NULL,
    Strength float NOT NULL,
    RaisedAlert int NOT NULL,
    PRIMARY KEY (StudentId, FromTime)
);
