"""The checker. It restates the rules, and shares no code with the search."""
