"""A build tool's wrapper script."""

import os
from pathlib import Path


def runnable_wrapper(wrapper: Path) -> Path:
    """One that was committed on Windows has CRLF, or lacks the right to be run."""
    script = wrapper.read_bytes()
    if b"\r\n" not in script and os.access(wrapper, os.X_OK):
        return wrapper
    mended = wrapper.with_suffix(".lf")
    mended.unlink(missing_ok=True)
    mended.write_bytes(script.replace(b"\r\n", b"\n"))
    mended.chmod(0o755)
    return mended
