"""All that must be trusted. `entry.check` is the one way in: it returns a Claim, or raises.

core/   defines what is valid, on the standard library alone, and becomes check.py
fast/   accelerators, which only confirm a table or return suspect rows
live/   checks of what no file holds: code that plays, and prices
forms   the plain data in which evidence is handed over
"""
