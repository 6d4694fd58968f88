"""A directory's settings, and the snapshot of every host's catalog there."""
