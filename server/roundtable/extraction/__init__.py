"""Turns an attached file into the text or the image that seats get. Start at `reading.py`."""
