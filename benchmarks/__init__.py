"""Everything that is timed. Run a program from the root, as `python -m benchmarks.NAME`."""
