"""What plays: all that a GUI runs, and nothing else. It is private: programs import `zermelo`."""

try:
    from engine._version import __version__ as __version__
except ModuleNotFoundError:  # Installing writes that module, from git.
    __version__ = "0+unknown"
