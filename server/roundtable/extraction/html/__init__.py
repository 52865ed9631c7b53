"""Reads HTML as a browser shows it: in web pages, books, emails and notebooks.

selectolax parses the markup and tinycss2 the styles. The writing is ours because markdownify, which
was tried, shifts the cells beside a `rowspan`, and passes hidden text for visible.
"""
