"""Text, positions, problems, codes and limits: what every other layer builds on."""
