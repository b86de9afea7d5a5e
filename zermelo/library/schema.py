"""The tables of a library. docs/library.md describes them."""

APPLICATION_ID = int.from_bytes(b"Zerm")
VERSION = 1

TABLES = """
CREATE TABLE settings (name TEXT PRIMARY KEY, value TEXT NOT NULL);

-- What lists and searches read. The long texts are in other tables, so that a scan of this one is quick.
CREATE TABLE games (
    id INTEGER PRIMARY KEY AUTOINCREMENT,  -- never used again, so an old link cannot lead to another game
    identity TEXT NOT NULL UNIQUE,
    source TEXT NOT NULL,
    played TEXT NOT NULL,  -- YYYY.MM.DD HH:MM:SS, as far as it is known
    white TEXT NOT NULL,
    black TEXT NOT NULL,
    white_key TEXT NOT NULL,  -- the name, folded
    black_key TEXT NOT NULL,
    white_elo INTEGER,
    black_elo INTEGER,
    result TEXT NOT NULL,
    event TEXT NOT NULL,
    time_control TEXT NOT NULL,
    eco TEXT NOT NULL,
    opening TEXT NOT NULL,
    plies INTEGER NOT NULL,
    words TEXT NOT NULL,  -- what a search looks in, folded
    stated_side TEXT,  -- 'white' or 'black', if the player has said which side was theirs
    side TEXT,  -- the same, or else by the player's names
    review TEXT NOT NULL,  -- 'waiting', 'done', 'failed' or 'none'
    review_error TEXT,
    asked INTEGER NOT NULL DEFAULT 0,  -- the highest is reviewed first
    white_accuracy REAL,
    black_accuracy REAL
);
CREATE INDEX games_by_date ON games (played, id);
CREATE INDEX games_to_review ON games (review, asked, played, id);

CREATE TABLE texts (
    game INTEGER PRIMARY KEY REFERENCES games ON DELETE CASCADE,
    pgn TEXT NOT NULL,
    checksum INTEGER NOT NULL  -- CRC-32
);

CREATE TABLE variations (
    game INTEGER NOT NULL REFERENCES games ON DELETE CASCADE,
    moves TEXT NOT NULL,  -- UCI, from the game's start
    UNIQUE (game, moves)
);

CREATE TABLE reviews (
    game INTEGER PRIMARY KEY REFERENCES games ON DELETE CASCADE,
    reviewer TEXT NOT NULL,
    analysis TEXT NOT NULL,
    checksum INTEGER NOT NULL
);

-- What the player's report needs of each side of a reviewed game.
CREATE TABLE summaries (
    game INTEGER NOT NULL REFERENCES games ON DELETE CASCADE,
    side TEXT NOT NULL,
    summary TEXT NOT NULL,
    PRIMARY KEY (game, side)
);

CREATE TABLE puzzles (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    game INTEGER NOT NULL REFERENCES games ON DELETE CASCADE,
    ply INTEGER NOT NULL,
    side TEXT NOT NULL,
    position TEXT NOT NULL,  -- EPD
    solution TEXT NOT NULL,  -- UCI
    phase TEXT NOT NULL,
    opening TEXT NOT NULL,
    themes TEXT NOT NULL,  -- a JSON array
    priority REAL NOT NULL,
    details TEXT NOT NULL,
    UNIQUE (game, ply)
);
-- It has all that is needed to choose puzzles, so that their details are not read.
CREATE INDEX puzzles_by_position ON puzzles (position, game, side, phase, opening, themes, priority);

-- By position, so that a fault that was made in several games is learned once.
CREATE TABLE cards (position TEXT PRIMARY KEY, due REAL NOT NULL, is_learned INTEGER NOT NULL, card TEXT NOT NULL);

CREATE TABLE rounds (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    started REAL NOT NULL,
    ended REAL,
    in_hand INTEGER NOT NULL DEFAULT 1  -- the number of an attempt
);
CREATE TABLE attempts (
    round INTEGER NOT NULL REFERENCES rounds,
    number INTEGER NOT NULL,
    puzzle INTEGER NOT NULL,  -- which may since have been deleted
    plies INTEGER NOT NULL DEFAULT 0,  -- of the solution, made so far
    last_move TEXT,  -- the one that solved it, which may be another mate than the solution's
    outcome TEXT,  -- 'solved' or 'failed', from the moment when the schedule was told
    is_over INTEGER NOT NULL DEFAULT 0,
    PRIMARY KEY (round, number)
);

-- The journal of `zermelo review`.
CREATE TABLE runs (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    file TEXT NOT NULL,
    depends_on TEXT NOT NULL,
    is_kept INTEGER NOT NULL DEFAULT 0,
    UNIQUE (file, depends_on)
);
CREATE TABLE run_games (
    run INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE,
    game TEXT NOT NULL,
    analysis TEXT NOT NULL,
    checksum INTEGER NOT NULL,
    PRIMARY KEY (run, game)
);
"""
