"""Parsers: text in, values with spans out. Nothing here touches the disk."""
