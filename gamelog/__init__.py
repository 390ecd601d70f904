"""The stored game, its reports and its exports."""
