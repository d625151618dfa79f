"""From a question about a game to evidence. `table.py` lists the methods, in the order of trial."""
