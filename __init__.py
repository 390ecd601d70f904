"""A camera scanner for tabletop wargames."""
