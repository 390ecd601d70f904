"""Draws shapes on the map or the photo, and decides nothing."""
