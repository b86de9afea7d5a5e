"""Boards, moves, scores and winning chances as people read them."""
