"""The search for the hints that shorten the check of a DRAT proof. No verdict rests on it."""
