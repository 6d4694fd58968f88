"""Play conformance cases against the real agents. CONTRIBUTING.md says how to use it."""
