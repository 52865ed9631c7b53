"""Providers, stream parsing, the catalog and local models."""
