"""Reads a PDF, which holds no lines, columns or tables: only marks at places.

PDFium gives the `characters` and `drawings`, less what is `hidden`. Characters are joined into
`pieces` and `lines`, `regions` tells prose from `tables`, and `doubts` says when not to trust the
outcome. Distances between texts are in ems, that is, in multiples of the font size.

The layout is worked out here because no library that was tried says when it is unsure. With their
defaults, pdfplumber and pdf-inspector each kept every figure in its row and under its full heading
in fewer than a third of the ICDAR 2013 competition's tables, and liteparse drops blank columns.
"""
