#!/usr/bin/env python3
"""Starts Zermelo's UCI loop, for GUIs that want a script. It is the `zermelo` command by another name."""

from engine.__main__ import main

if __name__ == "__main__":
    main()
