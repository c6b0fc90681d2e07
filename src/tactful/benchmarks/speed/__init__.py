"""How fast tactful is. Each part gives a flat dictionary of figures."""
