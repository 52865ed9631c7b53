"""Rules 2 with findings, for a run that has a project. Signed bundles are verified with this code.

Do not change it. See "Changing the rules" in docs/audit.md.
"""
