"""Reads a PDF, which holds no lines, columns or tables: only marks at places.

PDFium gives the `characters` and `drawings`. Characters are joined into `pieces` and `lines`,
`regions` tells prose from `tables`, and `doubts` says when not to trust the outcome.
Distances between texts are in ems, that is, in multiples of the font size.
"""
