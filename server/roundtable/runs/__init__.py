"""The run job, its event log and its live streams."""
