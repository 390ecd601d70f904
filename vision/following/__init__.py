"""Follows a table over time: where frames come from, what changed, and who moved where."""
