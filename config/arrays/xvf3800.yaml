# reSpeaker XVF3800 USB 4-mic array with the six-channel firmware, whose channels 2-5 are raw.
# Where the first microphone points depends on how you mount it: `soundrobot calibrate` finds that.
microphones_m: [[0.033, -0.033, 0], [0.033, 0.033, 0], [-0.033, 0.033, 0], [-0.033, -0.033, 0]]
channels: [2, 3, 4, 5]
