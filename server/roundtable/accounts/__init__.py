"""Accounts, logins and the keys that sign them."""
