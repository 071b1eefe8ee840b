# Hearing alone: no motors, lidar or policy. Give --array for bearings.
kind: ears
