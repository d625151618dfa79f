"""Hall's theorem on the orbit network."""
