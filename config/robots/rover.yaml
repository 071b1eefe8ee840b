# A fast base behind twist_mux, with a 270° lidar on its front left corner. It is an example, not a product.
# Positions are from the middle of the wheel axle, on the floor. docs/own-robot.md explains each key.
kind: base
array: respeaker
array_height_m: 0.35
talker_elevation_deg: 34
max_speed_m_s: 1.0
max_turn_rad_s: 2.0
max_acceleration_m_s2: 1.0
max_turn_acceleration_rad_s2: 6
footprint: {front_m: 0.22, rear_m: 0.26, half_width_m: 0.2}
wheels: {radius_m: 0.08, separation_m: 0.36}
camera: {forward_m: 0.22, height_m: 0.12, width_deg: 62.2, height_deg: 48.8}
lidar: {frame: laser, forward_m: 0.18, left_m: 0.15, height_m: 0.13, yaw_deg: 30, blind_m: 0.06, view_deg: 270, range_m: 8}
topics: {cmd_vel: cmd_vel_voice, odom: diff_drive/odom}
