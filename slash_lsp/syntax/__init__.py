"""Text in; values with spans, and problems, out. Nothing here touches the disk."""
