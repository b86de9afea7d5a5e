"""What plays: all that a GUI runs, and nothing else. It is private: programs import `zermelo`."""

__version__ = "1.0.0"
