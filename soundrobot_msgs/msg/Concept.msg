# Generated from soundrobot.core.records.Concept. docs/topics.md explains the fields.
string model_id
float64[] values
