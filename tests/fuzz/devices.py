"""The devices that kernels are tried on, and the routes by which they get there."""

import json
import re
import subprocess
from dataclasses import dataclass
from pathlib import Path
from random import Random

CPU_VARIANTS = ["x86-64", "x86-64-v3", "x86-64-v4"]
INTERPRETED = ["gfx90a", "gfx942", "gfx1030", "gfx1100", "gfx1201"]
GROUPS = {
    "cpu": [*CPU_VARIANTS, *(f"ptx:{variant}" for variant in CPU_VARIANTS)],
    "interpreter": [*INTERPRETED, *(f"ptx:{chip}" for chip in INTERPRETED)],
}
NAME = re.compile(r"(ptx:)?(reference|x86-64(-v[34])?|(real:)?gfx[0-9a-f]+)|sm_\d+")


@dataclass(frozen=True)
class Device:
    """With `ptx:`, kernels go from C to PTX, and from there through warpc's PTX front end."""

    name: str

    @property
    def through_ptx(self) -> bool:
        return self.name.startswith("ptx:")

    @property
    def chip(self) -> str:
        return self.name.rpartition(":")[2]

    @property
    def kind(self) -> str:
        return {"sm": "nvidia", "gf": "amd"}.get(self.chip[:2], "cpu")

    @property
    def is_interpreted(self) -> bool:
        return self.kind == "amd" and "real:" not in self.name

    @property
    def target(self) -> str:
        return f"cpu:{self.chip}" if self.kind == "cpu" else self.chip

    @property
    def chip_lanes(self) -> int:
        return 64 if self.chip.startswith("gfx9") else 32

    @property
    def lanes(self) -> int:
        """Of a warp as the kernel sees it."""
        return 32 if self.through_ptx else self.chip_lanes

    @property
    def launch_seconds(self) -> int:
        """The processor time after which a launch has hung. A GPU's driver also compiles."""
        return 1 if self.kind == "cpu" else 10 if self.is_interpreted else 60

    def tiers(self) -> list["Device"]:
        """What runs a bundle that was built for this device. One for the CPU has two tiers."""
        reference = Device(self.name.replace(self.chip, "reference"))
        return list(dict.fromkeys([reference, self])) if self.kind == "cpu" else [self]

    def environment(self) -> dict[str, str]:
        variables = {"WARPC_ON": self.kind}
        if self.kind == "cpu":
            threads = "1" if self.chip == "reference" else "2"
            variables |= {"WARPC_CPU": self.chip, "WARPC_THREADS": threads}
        if self.is_interpreted:
            variables["AMD_INTERPRETER_CHIP"] = self.chip
        return variables

    def choose_flags(self, random: Random) -> list[str]:
        """Flags that users pass, and that must change no result."""
        choices = [
            ["-O2", "-O2", "-O2", "-O3", "-O1", "-Os", "-O0"],
            ["", "", "", "-mavx2", "-march=x86-64-v3", "-march=x86-64-v4"],
            ["", "", "", "", "-fno-strict-aliasing", "-fwrapv", "-std=gnu23", "--math=portable"],
            ["--targets=sm_75", "--targets=sm_80", "--targets=sm_90"] if self.through_ptx else [""],
        ]
        return list(filter(None, map(random.choice, choices)))


def processor_has(variant: str) -> bool:
    loader = subprocess.check_output(["/lib64/ld-linux-x86-64.so.2", "--help"], text=True)
    return variant not in CPU_VARIANTS[1:] or f"{variant} (supported" in loader


def real_gpus(warpc: Path) -> list[str]:
    listed = json.loads(subprocess.check_output([warpc, "devices", "--json"]))["devices"]
    chips = [device["arch"].partition(":")[0] for device in listed if device["kind"] != "cpu"]
    return [f"real:{chip}" if chip.startswith("gfx") else chip for chip in dict.fromkeys(chips)]


def parse_devices(text: str, warpc: Path) -> list[Device]:
    names = []
    for name in text.split(","):
        if name != "gpu" and name not in GROUPS and not NAME.fullmatch(name):
            raise ValueError(f"there is no device '{name}'")
        names += real_gpus(warpc) if name == "gpu" else GROUPS.get(name, [name])
    return [Device(name) for name in names]
