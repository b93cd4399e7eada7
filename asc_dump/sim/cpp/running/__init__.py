"""Running a built program, and turning its events into records and findings."""
