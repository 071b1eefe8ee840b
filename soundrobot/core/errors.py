"""The one error that users are meant to see."""


class SoundrobotError(Exception):
    """A fault in the input or the set-up. Its message names the cause and needs no traceback."""
