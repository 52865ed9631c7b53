"""Providers and defaults that operators set up in the page."""
