"""What users bring to a puzzle: photos."""
