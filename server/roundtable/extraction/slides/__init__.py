"""Reads presentations.

python-pptx opens the package and finds each slide's layout, master and notes. Shapes are read from
the XML, because its objects leave out SmartArt, newer charts, list numbers, struck and raised text,
and every shape that PowerPoint stores with a fallback.
"""
