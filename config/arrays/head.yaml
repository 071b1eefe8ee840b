# Two ears on a head of human size. Channel 0 is the left one.
microphones_m: [[0, 0.0875, 0], [0, -0.0875, 0]]
baffle: head
