"""Only Cython can call this module: see _endgames.pxd."""
