"""What takes a message, what it becomes, and how it is delivered."""
