#!/usr/bin/env python3
"""Measures warpc against its peers and prints Markdown tables. See docs/performance.md."""

import argparse
import sys
from pathlib import Path

from warpc_bench import machine
from warpc_bench.context import Context
from warpc_bench.kernels import BENCH, all_kernels
from warpc_bench.report import Report
from warpc_bench.suites import SUITES


def names(text: str) -> list[str]:
    return text.split(",")


def absolute(text: str) -> Path:
    return Path(text).resolve()


def make_parser() -> argparse.ArgumentParser:
    listing = "".join(f"\n  {suite.name:9} {suite.summary}" for suite in SUITES.values())
    parser = argparse.ArgumentParser(
        prog="./dev bench",
        description="Measures warpc against its peers and prints Markdown tables.",
        epilog=f"suites:{listing}",
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    add = parser.add_argument
    add("suites", nargs="*", metavar="SUITE", help="what to measure (default: everything)")
    add("-k", "--kernels", type=names, metavar="LIST", help="only these kernels; `empty` is one")
    add("-p", "--peers", type=names, metavar="LIST", help="only these peers, or `none`")
    add("-r", "--rounds", type=int, metavar="N", help="samples of each time")
    add("--fastest", action="store_true", help="report the fastest sample instead of the median")
    add("--arch", metavar="sm_NN", help="the GPU to build for (default: this machine's)")
    add("--chart", type=absolute, metavar="FILE", help="where the cpu suite draws its SVG")
    add(
        "--warpc",
        type=absolute,
        default=BENCH.parent / "build/bin/warpc",
        metavar="FILE",
        help="the warpc to measure (default: build/bin/warpc)",
    )
    add(
        "--baseline",
        type=absolute,
        metavar="FILE",
        help="another warpc, for cpu and gpu to compare",
    )
    stage = parser.add_mutually_exclusive_group().add_argument
    stage("--build-only", type=absolute, metavar="DIR", help="build programs for another machine")
    stage("--run-only", type=absolute, metavar="DIR", help="run what --build-only left in DIR")
    return parser


def parse_options() -> argparse.Namespace:
    parser = make_parser()
    options = parser.parse_args()
    peers = {peer for suite in SUITES.values() for peer in suite.peers} | {"none"}
    for kind, given, known in (
        ("suite", options.suites, set(SUITES)),
        ("kernel", options.kernels, {kernel.name for kernel in all_kernels()}),
        ("peer", options.peers, peers),
    ):
        for name in given or []:
            if name not in known:
                parser.error(
                    f"no {kind} is called '{name}'; choose from {', '.join(sorted(known))}"
                )
    if options.rounds is not None and options.rounds < 1:
        parser.error("--rounds must be at least 1")

    portable = [name for name, suite in SUITES.items() if suite.portable]
    if options.build_only or options.run_only:
        if not set(options.suites) <= set(portable):
            parser.error(f"only these suites build and run apart: {', '.join(portable)}")
        options.suites = options.suites or ["gpu"]
    if options.build_only and not (options.arch or machine.gpu()):
        parser.error("this machine has no GPU, so --build-only needs --arch")
    if options.run_only and not options.run_only.is_dir():
        parser.error(f"{options.run_only} is not a folder that --build-only made")
    return options


def main() -> int:
    options = parse_options()
    directory = options.build_only or options.run_only or BENCH.parent / "build/bench"
    report = Report()
    for name in options.suites or SUITES:
        suite = SUITES[name]
        context = Context(
            directory=directory / name,
            report=report,
            warpc=options.warpc,
            kernels=[k for k in all_kernels() if not options.kernels or k.name in options.kernels],
            peers=[peer for peer in suite.peers if not options.peers or peer in options.peers],
            rounds=options.rounds or suite.rounds,
            fastest=options.fastest,
            arch=options.arch,
            chart=options.chart,
            baseline=options.baseline,
        )
        with report.attempt(f"The {name} suite"):
            if not options.run_only:
                context.directory.mkdir(parents=True, exist_ok=True)
                suite.build(context)
            if not options.build_only:
                suite.run(context)
    report.finish()
    return 1 if report.failures else 0


if __name__ == "__main__":
    try:
        sys.exit(main())
    except KeyboardInterrupt:
        sys.exit(130)
