"""Checks of what no file holds: code that plays, tables of card games, and prices."""
