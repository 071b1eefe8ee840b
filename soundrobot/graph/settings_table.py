"""The table of the settings. `python -m soundrobot.graph.settings_table docs/settings.md` writes it."""

import re
import sys
from pathlib import Path

from soundrobot.graph.parameters import OWN, Parameter, can_change, owns, parameters

_HEADING = "| Setting | Default | Range | Nodes | Meaning |\n|---|---|---|---|---|\n"


def with_current_table(page: str) -> str:
    table = _HEADING + "".join(map(_row, parameters()))
    return re.sub(r"^\| Setting \|.*\n(\|.*\n)*", lambda _: table, page, flags=re.M)


def _row(parameter: Parameter) -> str:
    name = parameter.name
    nodes = [f"**{node}**" if can_change(node, name) else node for node in OWN if owns(node, name)]
    owners = "all" if len(nodes) == len(OWN) else ", ".join(nodes)
    cells = (f"`{name}`", _spelt(parameter.field.default), parameter.range, owners, parameter.field.description or "")
    return f"| {' | '.join(cells)} |\n"


def _spelt(value: object) -> str:
    if isinstance(value, tuple):
        return ", ".join(map(_spelt, value))
    if isinstance(value, float):
        return f"{value:g}"
    return "" if value is None else f"`{value}`" if isinstance(value, str) else str(value).lower()


if __name__ == "__main__":
    path = Path(sys.argv[1])
    path.write_text(with_current_table(path.read_text(encoding="utf-8")), encoding="utf-8")
