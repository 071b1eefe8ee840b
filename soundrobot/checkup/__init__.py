"""`doctor` and `calibrate`: they check a real set-up, and say how to fix each fault."""
