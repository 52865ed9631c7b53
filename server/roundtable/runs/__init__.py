"""Starting, steering, stopping and following runs."""
