"""All that changes a file: what the change is, where it may go, and writing it safely."""
