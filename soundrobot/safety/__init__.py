"""Whether the motors may run at all."""
