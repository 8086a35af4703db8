"""Internal. Paths to windows of lines."""
