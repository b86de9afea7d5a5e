"""Only Cython can call this module: see _bitbases.pxd."""
