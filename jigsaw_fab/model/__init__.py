"""The puzzle as a planar map, and how seams become one."""
