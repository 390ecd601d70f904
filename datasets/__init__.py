"""Rendered scenes, their labels, and YOLO datasets."""
