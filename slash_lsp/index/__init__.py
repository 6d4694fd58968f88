"""What editor features and diagnostic rules share."""
