"""The nouns: trick, hand, display, graph, table, certificate."""
