"""How each kind of program is launched and understood."""
