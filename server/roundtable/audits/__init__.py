"""What the owner of a run can show a sceptic: its exact calls, and its signed bundle."""
