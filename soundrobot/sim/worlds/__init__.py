"""Each kind of body, in PyBullet."""
