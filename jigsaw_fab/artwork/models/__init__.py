"""Things to cut into pieces: meshes, CAD solids and height maps."""
