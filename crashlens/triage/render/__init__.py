"""Writes triage's results in each format. Text, Markdown and HTML show one outline."""
