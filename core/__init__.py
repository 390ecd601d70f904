"""The table, and the few things that every other folder shares."""
