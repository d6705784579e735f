"""Whether statements agree: the verifier, `check` and `conflicts`."""
