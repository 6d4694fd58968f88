"""Editor features: a snapshot, a document and an offset in; plain records out."""
