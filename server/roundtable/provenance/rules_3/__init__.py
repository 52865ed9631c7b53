"""Rules 2, and findings where a run has a project. Signed bundles are verified with this code.

Do not change it. See "Changing the rules" in docs/audit.md.
"""
