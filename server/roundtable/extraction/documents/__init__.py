"""Reads ODT, RTF and DOC with anydoc, and writes them as a DOCX is written.

anydoc takes raised, hidden and deleted text for plain text, skips headers and footers, and
miscounts some lists. So each reader hands it a mended copy of the file, and `model.py` says how
that copy carries what would be lost.
"""
