"""Reading and writing strategies and certificates. docs/formats.md defines the files.

- `sources` turns whatever a user names into a strategy, and `game_source` into a game.
- `tables` reads and writes a trick's table, through `csv_table`, `json_table` or `compact` (.npz).
- `game_table` does so for any other strategy, through `game_csv` or `game_json`, and `game_orbits`.
- `documents` and `headers` handle the JSON that says what a file is.
- `notation` and `typed_cards` read cards as people type them.
- `disk` opens files, and writes each whole or not at all.
"""
