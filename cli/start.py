"""The entry point. It fixes Python's hash seed, which can only be done before Python starts.

Otherwise a strategy that takes a move from a set of text would play differently in every run.
"""

import os
import sys

# Starting again takes a moment, which only the commands that run strategies need to spend.
RUN_STRATEGIES = (
    *("check", "compare", "exploit", "export", "leaks", "league", "play"),
    *("replay", "report", "resume", "run", "snapshot", "tune"),
)


def start() -> None:
    is_unfixed = os.environ.get("PYTHONHASHSEED", "") in ("", "random")
    if is_unfixed and sys.platform == "win32":  # There every worker is a new interpreter.
        os.environ["PYTHONHASHSEED"] = "0"
    elif is_unfixed and sys.argv[1:2] and sys.argv[1] in RUN_STRATEGIES:
        words = [sys.executable, *sys.orig_argv[1:]]
        os.execve(sys.executable, words, os.environ | {"PYTHONHASHSEED": "0"})
    from commune.cli.main import main

    main(prog_name="commune")
