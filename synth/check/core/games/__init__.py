"""The evidence about any game, which is checked by playing its own rules."""
