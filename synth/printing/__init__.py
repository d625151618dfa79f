"""Tables for people: pivoted, and written as text, CSV, Markdown, HTML or LaTeX."""
