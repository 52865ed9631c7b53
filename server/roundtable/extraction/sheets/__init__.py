"""Reads workbooks. Each format's reader fills the sheets of `grid`, and `writing` lays them out."""
