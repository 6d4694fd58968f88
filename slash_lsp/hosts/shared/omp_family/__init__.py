"""What oh-my-pi and xcsh, which was forked from it, still have in common."""
