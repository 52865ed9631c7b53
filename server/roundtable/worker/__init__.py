"""Carries out runs: the queue, leases, jobs and their live readers."""
