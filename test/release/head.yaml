# An iCub-style head: two ears, and a neck that turns.
kind: head
array: head
array_height_m: 1.1
commands: [face_sound, turn, home, stop]
max_turn_rad_s: 1.2
max_yaw_deg: 40
home_after_s: 6
controller: head_controller  # ros2_control's JointTrajectoryController
joints: [neck_yaw]           # Every joint of that controller. The others keep their place.
yaw_joint: neck_yaw
