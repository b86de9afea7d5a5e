"""EPD: its lines, and the tactical and perft suites that are written in it."""
