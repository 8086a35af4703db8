"""The black box behind `crashlens run`."""
