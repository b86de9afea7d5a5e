"""How much the readers accept. Each bound is far above real files, and is there to keep memory bounded."""

MAX_LINE_CHARACTERS = 16_000_000
MAX_RECORD_CHARACTERS = 20_000
MAX_GAME_CHARACTERS = 16_000_000
MAX_GAME_PLIES = 20_000
MAX_GAME_TOKENS = 1_000_000
MAX_VARIATION_DEPTH = 200
