"""Lists a command's options for the launch adapter, so that the two cannot differ."""

import json
from typing import Any

from typer import Context


def launch_arguments(context: Context, command: str) -> None:
    group: Any = context.find_root().command
    described = {
        option.opts[0].removeprefix("--").replace("-", "_"): {
            "flag": option.opts[0] if option.opts[0].startswith("--") else None,
            "switch": getattr(option, "is_flag", False),
            "repeats": option.multiple,
            "help": option.help.replace("Repeat it for several", "Put commas between several"),
        }
        for option in group.commands[command].params
        if not option.hidden
    }
    print(json.dumps(described))
