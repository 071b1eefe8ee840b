"""Words, sentences and `stop`."""

BENCHMARKS = ("words", "recorded-words", "typed-words", "taught", "stop", "false-starts", "word-peers")
