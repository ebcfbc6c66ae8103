"""Making one picture of several layers: photos, drawings and pages."""
