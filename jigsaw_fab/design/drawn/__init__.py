"""From a maker's own drawing to a puzzle."""
