"""One engine for the server and `check`, and the rules that it runs."""
