"""Hall's theorem on the orbit network, at any deck size."""
