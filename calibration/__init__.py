"""The camera, and every way of getting or keeping one."""
