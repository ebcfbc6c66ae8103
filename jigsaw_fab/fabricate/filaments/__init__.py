"""A picture in coloured plastic: inlaid, blended from thin layers, or as a relief."""
