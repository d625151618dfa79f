"""The commands that compare strategies, draw a game and let one practise."""
