"""Reads a DOCX as Markdown, from its XML.

mammoth skips headers and footers, and neither it nor docx2python keeps numbers such as "4.2(a)",
which is what people cite a contract by.
"""
