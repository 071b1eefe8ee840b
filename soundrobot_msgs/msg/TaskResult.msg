# Generated from soundrobot.core.records.TaskResult. docs/topics.md explains the fields.
string task_id
string command
string outcome
string reason
