robot: turtlebot
array: null
vocabulary: default
model: turtlebot
device: null
record: null
microphone:
  files: []
  mono: false
  wait_for_cue: false
  silence_is_muted: true
bag:
  path: null
  renamed: []
  audio_format: null
trigger:
  start_db: 7.0
  hold_db: 5.0
  hold_share: 0.45
  range_db: 36.0
  quiet_s: 0.26
  shortest_s: 0.06
  longest_s: 10.0
recognizer:
  rival_weight: 0.005
  chance_per_phoneme: 0.04
  other_phrase_weight: 1.0e-05
  encoder: encoder
  accept_score: 0.5
  spot_stop_score: 0.1
  hissy_stop_score: 0.005
  wake_s: 6.0
  events:
    enabled: true
    model: events
    over_floor_db: 2.0
    hold_score: 0.5
    accept_score: 0.6
    pause_s: 0.8
localizer:
  prior:
    places: []
    elsewhere: 0.1
  memory_s: 2.0
  call_memory_s: 20.0
  memory_m: 0.5
  window_samples: 640
  bands: 32
  lowest_hz: 300.0
  highest_hz: 6000.0
  echo_decay: 0.7
  over_floor: 1.5
  over_echo: 1.7
  sharpness: 0.8
behavior:
  hearing_timeout_s: 0.45
  orient_to_any_sound: false
  narrate: false
pilot:
  orienting:
    motion: informative
    turn_deg: 180.0
    speed_deg_s: 70.0
    wait_s: 3.0
  scan_timeout_s: 0.6
  behavior_timeout_s: 0.6
  camera_timeout_s: 0.45
  odometry_timeout_s: 0.4
  pause_after_s: 0.23
  cancel_after_s: 0.35
  buzzer: true
motors:
  margin_m: 0.075
  motion_timeout_s: 0.2
  odometry_timeout_s: 0.18
  scan_timeout_s: 0.27
  watchdog_timeout_s: 0.2
  goal_timeout_s: 0.35
  low_battery_v: 11.0
sim:
  say: []
  interrupt_after_s: null
  from_deg: 30.0
  scene: null
  seed: 0
  headless: false
  video: null
  json_lines: false
  room:
    rt60_s: 0.3
    snr_db: 20.0
    talker_distance_m: 1.7
    talker_height_m: 1.5
    size_m:
    - 7.4
    - 6.8
    - 2.7
