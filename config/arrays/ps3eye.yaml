# PlayStation Eye: four microphones in a line, not in channel order. `soundrobot calibrate` checks which end is left.
microphones_m: [[0, -0.03, 0], [0, 0.01, 0], [0, -0.01, 0], [0, 0.03, 0]]
