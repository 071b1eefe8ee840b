"""A node's settings as ROS parameters."""

import sys
from typing import Any

from rcl_interfaces.msg import FloatingPointRange, IntegerRange, ParameterDescriptor

from soundrobot.graph.parameters import ROS_PARAMETERS, Parameter, can_change, is_ours, own, owns, parameters
from soundrobot.runtime.migration import migrated
from soundrobot.runtime.settings import StackSettings, dotted, on_a_robot, resolve


def declare_settings(node: Any, role: str) -> tuple[StackSettings, list[str]]:
    """Replaces what rclpy declared from the node's overrides. Also gives the names that are no setting at all."""
    declared = node.get_parameters_by_prefix("")
    given = {name: each.value for name, each in declared.items() if not name.startswith(ROS_PARAMETERS)}
    for name in given:
        node.undeclare_parameter(name)
    ours = migrated({name: value for name, value in given.items() if is_ours(name)})
    resolve(None, ours)  # A misspelt name is no node's own, and must not pass for another's.
    settings = on_a_robot(resolve(None, own(role, ours)))
    values = dotted(settings.model_dump(mode="json"))
    node.declare_parameters(
        "",
        [(each.name, values[each.name], _descriptor(role, each)) for each in parameters() if owns(role, each.name)],
        ignore_override=True,
    )
    return settings, [name for name in given if not is_ours(name)]


def _descriptor(role: str, parameter: Parameter) -> ParameterDescriptor:
    # The settings check the type themselves, and so take 7 for 7.0.
    descriptor = ParameterDescriptor(
        description=parameter.field.description or "",
        additional_constraints=parameter.range,
        read_only=not can_change(role, parameter.name),
        dynamic_typing=True,
    )
    if bounds := parameter.bounds:
        least = bounds.get("ge", bounds.get("gt", -sys.maxsize))
        most = bounds.get("le", bounds.get("lt", sys.maxsize))
        if parameter.field.annotation is int:
            descriptor.integer_range = [IntegerRange(from_value=int(least), to_value=int(most), step=1)]
        else:
            descriptor.floating_point_range = [FloatingPointRange(from_value=float(least), to_value=float(most))]
    return descriptor
