"""`python -m soundrobot_nodes NODE --ros-args ...`"""

import importlib
import signal
import sys

# Until a node has set its own handler, Ctrl-C should end it at once, with no traceback from its imports.
signal.signal(signal.SIGINT, signal.SIG_DFL)
raise SystemExit(importlib.import_module(f"soundrobot_nodes.{sys.argv.pop(1)}").main())
