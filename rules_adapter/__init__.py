"""Geometry, questions, and one package per game."""
