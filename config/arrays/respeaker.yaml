# ReSpeaker USB 4-mic array with the six-channel firmware, whose channels 1-4 are raw.
# Where the first microphone points depends on how you mount it: copy this file and set yaw_deg.
microphones_m: [[0.0226, 0.0226, 0], [-0.0226, 0.0226, 0], [-0.0226, -0.0226, 0], [0.0226, -0.0226, 0]]
channels: [1, 2, 3, 4]
