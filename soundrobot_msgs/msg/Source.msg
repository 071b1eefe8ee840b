# Generated from soundrobot.core.records.Source. docs/topics.md explains the fields.
int64 id
Bearing bearing
bool sounding
