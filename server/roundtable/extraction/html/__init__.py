"""Reads HTML as a browser shows it: in web pages, books, emails and notebooks."""
