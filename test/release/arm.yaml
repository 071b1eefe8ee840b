# A Kuka iiwa whose gripper moves in a plane over a table. Positions are from its foot. It exists only in simulation.
kind: arm
array: stereo
array_height_m: 0.9
commands: [go_to, stop]
model: kuka
vocabulary: blocks
max_speed_m_s: 0.15  # Along each axis
workspace: {x_m: [0.45, 0.75], y_m: [-0.25, 0.35]}
camera: {forward_m: 1.2, height_m: 0.3, width_deg: 60, height_deg: 60}  # It looks back, at the middle of the reach.
