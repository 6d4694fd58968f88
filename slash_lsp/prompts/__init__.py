"""What a prompt file means: its keys, placeholders and inclusions, and how it is called."""
