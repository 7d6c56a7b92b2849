"""Checks of traces that are beyond FileCheck. The first argument names one."""

import json
import os
import signal
import subprocess
import sys
import time
from collections import defaultdict
from pathlib import Path
from subprocess import PIPE


def read_calls(path):
    return [json.loads(line) for line in Path(path).read_text(encoding="utf-8").splitlines()]


def formats(jsonl, perfetto):
    calls = read_calls(jsonl)
    assert all(call["version"] == 1 for call in calls)
    by_name = {call["function"]: call for call in calls}
    assert by_name["demo_half"]["args"] == {"x": 0.2}
    assert by_name["demo_take"]["result"] == "DEMO_FULL" and by_name["demo_take"]["failed"]
    assert by_name["demo_name"]["result"] is None
    assert by_name["demo_secret"]["undeclared"]
    assert by_name["demo_ignore"]["args"]["text"] == "two\nlines"
    assert by_name["demo_ignore"]["args"]["item"]["next"]["label"] == 'tab\there "é" \xff'
    inner, outer = by_name["demo_add"], by_name["demo_call"]
    assert (inner["depth"], outer["depth"]) == (1, 0) and inner["pid"] == inner["tid"]
    assert 0 <= inner["start_ns"] - outer["start_ns"] <= outer["duration_ns"] - inner["duration_ns"]

    events = json.loads(Path(perfetto).read_text(encoding="utf-8"))["traceEvents"]
    assert [event["name"] for event in events] == [call["function"] for call in calls]
    assert all(event["ph"] == "X" and event["dur"] >= 0 for event in events)
    assert events[0]["args"] == {"args": {"x": 0.2}, "result": 0.1}


def threads(jsonl):
    seen = defaultdict(list)
    for call in read_calls(jsonl):
        assert call["result"] == call["args"]["a"] + call["args"]["b"]
        seen[call["tid"], call["args"]["a"]].append(call["args"]["b"])
    assert list(seen.values()) == [list(range(10000))] * 8


def signals(*command):
    for kill, number in (
        (os.kill, signal.SIGTERM),
        (os.kill, signal.SIGKILL),
        (os.killpg, signal.SIGKILL),
    ):
        with subprocess.Popen(command, stdout=PIPE, stderr=PIPE, start_new_session=True) as warpc:
            assert warpc.stdout.readline() == b"ready\n"
            kill(warpc.pid, number)
            assert warpc.wait() == -number
            started = time.monotonic()
            warpc.stderr.read()  # ends when the program and the collector have
            assert time.monotonic() - started < 30
        first, last = Path("signalled").read_text().splitlines()
        assert first.startswith("demo_add(a=1, b=2) = 3")
        assert last.endswith("value=9) = ? <unfinished>")


{"formats": formats, "threads": threads, "signals": signals}[sys.argv[1]](*sys.argv[2:])
