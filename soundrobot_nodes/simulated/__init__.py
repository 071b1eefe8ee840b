"""A simulated body, on its real driver's topics."""
