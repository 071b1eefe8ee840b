# Generated from soundrobot.core.records.Bearing. docs/topics.md explains the fields.
float64 azimuth_rad
float64 world_rad
float64 confidence
float64[<=1] mirror_rad
