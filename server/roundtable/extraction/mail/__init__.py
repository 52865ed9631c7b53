"""Reads emails, with their attachments."""
