import math

import pytest

from detox_spacy.encoders import cores

V1 = "3:cpu,cpuacct:/docker/abc\n2:memory:/docker/abc"


@pytest.mark.parametrize(
    ("groups", "files", "quota"),
    [
        ("0::/", {"cpu.max": "150000 100000\n"}, 1.5),
        ("0::/", {"cpu.max": "max 100000\n"}, math.inf),
        ("0::/pod/app", {"pod/cpu.max": "50000 100000", "pod/app/cpu.max": "max 100000"}, 0.5),
        (V1, {"cpu/cpu.cfs_quota_us": "300000\n", "cpu/cpu.cfs_period_us": "100000\n"}, 3),
        (V1, {"cpu/cpu.cfs_quota_us": "-1\n", "cpu/cpu.cfs_period_us": "100000\n"}, math.inf),
        (None, {}, math.inf),
    ],
)
def test_the_quota_is_read_from_either_version_of_cgroups(tmp_path, groups, files, quota):
    named = {f"sys/fs/cgroup/{name}": text for name, text in files.items()}
    for name, text in (named | {"proc/self/cgroup": groups} if groups else {}).items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    assert cores.read_quota(tmp_path) == quota


@pytest.mark.parametrize(("quota", "threads"), [(0.5, 1), (2.5, 3), (100, 64), (math.inf, 64)])
def test_the_threads_follow_the_quota_and_not_the_hosts_cores(monkeypatch, quota, threads):
    monkeypatch.setattr("os.sched_getaffinity", lambda _: range(64), raising=False)
    monkeypatch.setattr(cores, "read_quota", lambda: quota)
    assert cores.usable_cores() == threads
