microphones_m: [[0, 0.0875, 0], [0, -0.0875, 0]]
baffle: none
channels: [1, 0]
yaw_deg: 10
hrir:
talker_elevation_deg: 0
