"""Public recordings, with the splits that keep test data out of training."""
