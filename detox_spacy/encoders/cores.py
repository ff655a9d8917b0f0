"""How many cores this process may keep busy."""

import math
import os
from functools import cache
from pathlib import Path


def usable_cores() -> int:
    """A container sees every core of its host, and is throttled if it uses more than its quota."""
    visible = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return math.ceil(min(visible or 1, read_quota()))


@cache
def read_quota(root: Path = Path("/")) -> float:
    """The tightest CPU quota of this process's control groups and their parents, in cores."""
    mount, quotas = root / "sys/fs/cgroup", [math.inf]
    for line in _read(root / "proc/self/cgroup").splitlines():
        _, controllers, group = line.split(":", 2)
        own = Path(group.lstrip("/"))
        for folder in (own, *own.parents):
            if not controllers:
                quotas.append(_as_cores(mount / folder, "cpu.max"))
            elif "cpu" in controllers.split(","):
                files = ("cpu.cfs_quota_us", "cpu.cfs_period_us")
                quotas.append(_as_cores(mount / "cpu" / folder, *files))
    return min(quotas)


def _as_cores(folder: Path, *names: str) -> float:
    """The files hold a quota and its period. Where there is none, the quota is "max" or -1."""
    fields = [field for name in names for field in _read(folder / name).split()]
    if len(fields) == 2 and all(field.isdecimal() and int(field) for field in fields):
        return int(fields[0]) / int(fields[1])
    return math.inf


def _read(path: Path) -> str:
    try:
        return path.read_text("utf-8", errors="replace")
    except OSError:
        return ""
