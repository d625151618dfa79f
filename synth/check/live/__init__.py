"""Checks of what no file holds: code that plays, and prices."""
