"""Where a git URL points, less any credentials in it."""

import re
from dataclasses import dataclass
from urllib.parse import urlsplit

_SCP = re.compile(r"(?:[^@/]+@)?([^@/:]+):(?!//|:)(.+)")
_WEB_PORTS = {"https": 443, "http": 80}


@dataclass(frozen=True)
class Address:
    scheme: str
    host: str
    port: int | None
    path: str
    """With no slash at either end, and no ".git"."""

    @classmethod
    def of(cls, url: str) -> "Address | None":
        """None for a local path, and for what is no URL at all."""
        if scp := _SCP.fullmatch(url):
            url = f"ssh://{scp[1]}/{scp[2]}"
        try:
            parts = urlsplit(url)
            port = parts.port or _WEB_PORTS.get(parts.scheme)
        except ValueError:
            return None
        if not parts.hostname or parts.scheme == "file":
            return None
        return cls(parts.scheme, parts.hostname, port, parts.path.strip("/").removesuffix(".git"))

    @property
    def is_web(self) -> bool:
        return self.scheme in _WEB_PORTS

    def is_on(self, server_url: str, *, by_any_name: bool) -> bool:
        """`by_any_name` is for SSH, which often knows a server by an alias or a second name."""
        if by_any_name and not self.is_web:
            return True
        if not (server := Address.of(server_url)) or self.host != server.host:
            return False
        # SSH and plain HTTP have ports of their own on the same server.
        return self.scheme != server.scheme or self.port == server.port
