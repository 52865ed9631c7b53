"""Connections, migrations, all tables and stores, and the event log of a run."""
