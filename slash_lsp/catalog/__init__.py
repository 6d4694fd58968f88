"""From the disk to an immutable catalog of commands. All reading of files is here."""
