"""What a person of a given rating would play."""
