"""A game between a person and the engine. Only `terminal` knows how it is shown."""
