"""Finding shapes and taught objects, in pictures and by driving."""

BENCHMARKS = ("real-frames", "pasted-objects", "finder-tuning", "object-driving")
