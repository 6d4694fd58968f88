"""Editor features: a project, a document and an offset in; plain records out."""
