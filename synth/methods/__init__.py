"""From a game to evidence. Each method declares the variants that it knows."""
