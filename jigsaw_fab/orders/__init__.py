"""The work of `batch`: a table of orders, made on shared sheets."""
