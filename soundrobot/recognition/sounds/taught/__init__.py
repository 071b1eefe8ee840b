"""Sounds that are taught from recordings, and are not speech."""
