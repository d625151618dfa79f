"""Methods for any Game, which need nothing but its rules."""
