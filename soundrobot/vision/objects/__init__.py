"""Objects that are taught from photographs."""
