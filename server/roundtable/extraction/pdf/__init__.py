"""Reads a PDF."""
