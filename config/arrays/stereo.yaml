# Two bare microphones, 0.2 m apart. Channel 0 is the left one.
microphones_m: [[0, 0.1, 0], [0, -0.1, 0]]
