# TurtleBot3 Waffle Pi. Positions are from the middle of the wheel axle, on the floor.
kind: base
array: stereo
array_height_m: 0.2
talker_elevation_deg: 38  # Someone who stands 1.7 m away
max_speed_m_s: 0.26
max_turn_rad_s: 1.82
max_acceleration_m_s2: 0.8
max_turn_acceleration_rad_s2: 8
footprint: {front_m: 0.077, rear_m: 0.205, half_width_m: 0.155}
wheels: {radius_m: 0.033, separation_m: 0.287}
camera: {forward_m: 0.076, height_m: 0.103, width_deg: 62.2, height_deg: 48.8}
lidar: {frame: base_scan, forward_m: -0.064, height_m: 0.132, blind_m: 0.16}
urdf: waffle_pi
