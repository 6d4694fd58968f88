"""One module per request. A handler converts, calls one feature and converts back."""
