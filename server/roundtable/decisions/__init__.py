"""The decision record, and finding prior art in it."""
