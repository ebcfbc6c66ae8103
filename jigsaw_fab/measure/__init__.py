"""Measurements of finished geometry. Nothing here trusts the generator."""
