"""Rules 1: how a brief is made from a run's turns and the models' raw output. Do not change them.

Signed bundles are verified by running this code again, and decisions are bound to a hash of what it
writes. It therefore imports nothing else of ours, and a test holds a digest of it. Comments and
docstrings may be edited. See "Changing the rules" in docs/audit.md.
"""
