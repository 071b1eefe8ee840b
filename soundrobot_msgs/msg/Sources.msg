# Generated from soundrobot.core.records.Sources. docs/topics.md explains the fields.
std_msgs/Header header
float64 time_s
Source[] sources
