"""The rules of the games: all that the search and the checker share."""
