"""Who may use the console. It can move a robot and hear a room."""

import hmac
import ipaddress
import secrets
import socket
from urllib.parse import urlsplit

HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src 'self' data:; frame-ancestors 'none'; base-uri 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}


class Access:
    """On loopback, it keeps other sites' pages out. On any other address, every path also starts with a secret."""

    def __init__(self, host: str) -> None:
        self._address = ipaddress.ip_address(host)
        self.is_open = not self._address.is_loopback
        self.prefix = f"/{secrets.token_urlsafe(16)}" if self.is_open else ""
        self._own_name = socket.gethostname().lower().partition(".")[0]

    def link(self, port: int) -> str:
        literal = f"[{self._address}]" if self._address.version == 6 else str(self._address)
        return f"http://{f'{self._own_name}.local' if self._address.is_unspecified else literal}:{port}{self.prefix}/"

    def refusal(self, host: str, origin: str | None, path: str) -> str:
        """Empty if the request may go on. A browser gives an `origin` with all that could change anything."""
        if not self._is_ours(host):
            return "The console does not answer to that name. Use the link that soundrobot printed."
        if origin not in (None, f"http://{host}"):
            return "The console takes no requests from other sites."
        if not hmac.compare_digest(path[: len(self.prefix)].encode(errors="replace"), self.prefix.encode()):
            return "The console needs its secret link, which is new at each start."
        return ""

    def _is_ours(self, host: str) -> bool:
        """Any site can point its own name at this machine. The port is free, as a tunnel may change it."""
        own_names = (self._own_name, f"{self._own_name}.local") if self.is_open else ()
        try:
            name = urlsplit(f"//{host}").hostname or ""
            return name in ("localhost", *own_names) or ipaddress.ip_address(name).is_loopback or self.is_open
        except ValueError:
            return False
