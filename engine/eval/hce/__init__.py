"""The hand-crafted evaluation (HCE)."""
