"""The language server: the only package that knows pygls and lsprotocol.

Nothing is imported here, so that `handshake` can answer the editor before those have loaded.
"""
