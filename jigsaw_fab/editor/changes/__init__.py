"""What each of the page's changes makes of a version. None of them keeps it: the workspace does."""
