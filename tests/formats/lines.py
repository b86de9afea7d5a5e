from zermelo.formats.kinds import Kind, open_text


def read_lines(path, encoding=None):
    """The tidy lines of a file of any kind."""
    return open_text(path, set(Kind), "a text file", encoding).lines
