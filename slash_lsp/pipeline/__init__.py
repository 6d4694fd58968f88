"""Routing a message to a command, expanding it, and choosing its delivery."""
