"""Turns whatever ends a command early into a message and an exit status."""

import io
import os
import signal
import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NoReturn

import click

from commune.cli.status import Status
from commune.core.inputs.errors import InputError, JobError
from commune.core.inputs.outputs import guarding_inputs
from commune.core.version import is_compiled


@contextmanager
def guarded() -> Iterator[None]:
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    # Every core has a worker, so a maths library's own threads would only get in their way.
    os.environ.setdefault("OMP_NUM_THREADS", "1")
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")
    if not is_compiled():
        click.echo("Running interpreted, many times slower: install with a C compiler.", err=True)
    try:
        with guarding_inputs():
            yield
    except InputError as error:
        _leave(Status.BAD_INPUT, f"Error: {error}")
    except JobError as error:
        _leave(Status.UNFINISHED, f"Error: {error}")
    except (KeyboardInterrupt, click.Abort):
        _leave(Status.INTERRUPTED, "Interrupted.")
    except (click.ClickException, click.exceptions.Exit):
        raise
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), 1)  # Or Python's last flush would complain.
        sys.exit(Status.CLOSED_PIPE)
    except OSError as error:
        _leave(Status.UNFINISHED, f"Error: {error}")
    except Exception:
        _leave(Status.UNFINISHED, f"{traceback.format_exc()}Error: this is a bug in commune.")


def _leave(status: Status, message: str) -> NoReturn:
    click.echo(message, err=True)
    sys.exit(status)
