"""From a puzzle and a machine profile to sheets and plates."""
