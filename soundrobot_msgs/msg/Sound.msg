# Generated from soundrobot.core.records.Sound. docs/topics.md explains the fields.
std_msgs/Header header
float64 start_s
float64 end_s
string label
float64 score
string command
Bearing[<=1] bearing
diagnostic_msgs/KeyValue[] nearest
Concept[<=1] concept
string text
diagnostic_msgs/KeyValue[] slots
string reason
int64[<=1] source
string[] then
bool addressed
