"""Paths that were stored on another system, and commands as this system's shell takes them."""

import os
import re
import shlex
import subprocess

# On Windows, a POSIX path is put on this drive. On POSIX, a Windows path is put under the root.
POSIX_DRIVE = "B:"
DRIVE = r"[A-Za-z]:[\\/]|[\\/]{2}[^\\/]"


def local_path(stored: str) -> str:
    """An absolute path of either kind, in this system's form. The other system gets it back."""
    if os.name == "nt" and stored.startswith("/"):
        path = stored[1:] if re.match(DRIVE, stored[1:]) else POSIX_DRIVE + stored
        return path.replace("/", "\\")
    if os.name != "nt" and "\\" in stored and re.match(DRIVE, stored):
        path = stored.replace("\\", "/")
        return path.removeprefix(POSIX_DRIVE) if path.startswith(POSIX_DRIVE) else f"/{path}"
    return stored


def command_line(*words: object) -> str:
    texts = list(map(str, words))
    return subprocess.list2cmdline(texts) if os.name == "nt" else shlex.join(texts)
