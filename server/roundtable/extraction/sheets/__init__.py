"""Reads workbooks. Each format's reader fills the sheets of `grid`, and `writing` lays them out.

xlrd reads XLS, openpyxl decodes XLSX cells, and xlfmt applies number formats. openpyxl's public
read-only mode has no merges, hidden rows or comments, and opens no strict file, so `xlsx` drives
its cell parser directly. ODS is read from its XML: calamine gives 25% as 0.25, it and anydoc give
10⁶ as 106 and an uncalculated formula as a blank, and odfdo visits each of the 17 billion blank
cells that LibreOffice declares for a sheet with formatted columns.
"""
