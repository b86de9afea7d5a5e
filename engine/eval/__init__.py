"""What a position is worth: the network, the hand-crafted evaluation, and the knowledge of endgames."""
