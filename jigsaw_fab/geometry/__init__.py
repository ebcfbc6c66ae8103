"""Lines and circular arcs. Points are complex numbers: millimetres, y up."""
