"""The YOLO network: its weights, its back ends and its training."""
