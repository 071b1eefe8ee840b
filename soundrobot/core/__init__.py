"""Records, angles, errors, settings and shipped files."""
