"""Small open models on this machine, for use with no key."""
