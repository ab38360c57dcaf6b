"""Algorithms on numbered states, one to a file. Symbols are opaque keys with a rank."""
