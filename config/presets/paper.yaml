# The iCub auditory framework as published: soundrobot sim --robot head --config paper
localizer:
  bands: 64
  lowest_hz: 300
  highest_hz: 4800
  memory_s: 5
  prior:
    places: [{azimuth_deg: -23}, {azimuth_deg: -8}, {azimuth_deg: 8}, {azimuth_deg: 23}]
trigger: {quiet_s: 0.5}
behavior: {orient_to_any_sound: true}
pilot:
  orienting: {motion: toward, turn_deg: 10, speed_deg_s: 5}
