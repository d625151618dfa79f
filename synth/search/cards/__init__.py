"""Decide a CardGame at any deck size, from its templates.

- `orbits` lists the situations and their usable moves, up to relabelling.
- `blocks` joins sights into blocks, bounds what each can serve, and makes the orbit network.
- `commuting` looks for a magician who commutes with every relabelling.
- `table` turns either into a move for each situation of a real deck.
- `decide` holds the rows of the table of methods, and `certificates` their evidence.
"""
