"""Reads emails, with their attachments.

Python's `email` and python-oxmsg take a message apart. What is ours chooses the body that keeps
tables and struck text, and hands each attachment to the reader of its format.
"""
