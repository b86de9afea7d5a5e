"""Boards, moves, scores and expected scores as people read them."""
