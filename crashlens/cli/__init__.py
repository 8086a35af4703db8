"""Internal. One thin module a command."""
