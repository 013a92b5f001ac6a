"""Waiting for processes to do things, and to be gone."""

import time

import psutil


def wait_until(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not (found := condition()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.05)
    return found


def is_alive(process):
    try:
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def assert_all_end(processes):
    try:
        wait_until(lambda: not any(map(is_alive, processes)), 30)
    finally:
        for process in filter(is_alive, processes):
            process.kill()
