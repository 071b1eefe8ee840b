"""Another node's text parameters, for a thread that may wait while the node spins."""

import threading
from typing import Any

from rcl_interfaces.srv import GetParameters, SetParameters
from rclpy.node import Node
from rclpy.parameter import Parameter

from soundrobot.core.errors import SoundrobotError

_PATIENCE_S = 60.0


class RemoteParameters:
    def __init__(self, node: Node, other: str) -> None:
        self._other = other
        self._getter = node.create_client(GetParameters, f"{other}/get_parameters")
        self._setter = node.create_client(SetParameters, f"{other}/set_parameters")

    def get(self, name: str) -> str:
        return str(self._call(self._getter, GetParameters.Request(names=[name])).values[0].string_value)

    def set(self, name: str, value: str) -> None:
        request = SetParameters.Request(parameters=[Parameter(name, value=value).to_parameter_msg()])
        (result,) = self._call(self._setter, request).results
        if not result.successful:
            raise SoundrobotError(result.reason)

    def _call(self, client: Any, request: Any) -> Any:
        if not client.service_is_ready():
            raise SoundrobotError(f"The node {self._other} is not connected.")
        answered = threading.Event()
        answer = client.call_async(request)
        answer.add_done_callback(lambda _: answered.set())
        if not answered.wait(_PATIENCE_S):
            client.remove_pending_request(answer)
            raise SoundrobotError(f"The node {self._other} did not answer.")
        return answer.result()
