"""Other UCI engines: finding, starting and talking to them."""
