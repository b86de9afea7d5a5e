"""The fit of the hand-crafted evaluation's weights."""
