"""One module per host, named after it, each with a `DRIVER`: a subclass of `Driver`."""
