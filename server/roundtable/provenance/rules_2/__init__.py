"""Rules 2: how a brief is made from a run's turns, its sources and the models' raw output.

Signed bundles are verified by running this code again, so it uses nothing that changes between
releases: only rules 1 and the contracts. See "Changing the rules" in docs/audit.md.
"""
