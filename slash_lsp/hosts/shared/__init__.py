"""Behaviour that several hosts have in common."""
