"""Time everything that Astragal does, in each core, small and large, and print the slowest first.

The cases are in survey.toml. Each is timed once on a fresh copy of its campaign, through each door: the command line
from start to exit, the HTTP API, and the page. The page's time is the server's, for the line and for the screen that is
then drawn again; no browser lays it out.
"""

import re
import sys
import time
import tomllib
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from dataclasses import dataclass, field, replace
from http.client import HTTPResponse
from itertools import product
from pathlib import Path

import scenes
from program import (
    Cost,
    Program,
    RefusedError,
    Table,
    arguments,
    duration,
    installed,
    mebibytes,
    print_head,
    print_row,
)

CORES = ["bronze", "heroic", "saga"]
DOORS = ["command", "API", "page"]
USUAL_PARTY = 6
LARGE_PARTY = 60
# What feels immediate, in seconds. Cases are ranked by how many times this they take, at their scale.
ACTION, FORECAST = 0.02, 1.0


@dataclass(frozen=True)
class Group:
    """A table of survey.toml."""

    cases: list[str]
    parties: list[int] = field(default_factory=lambda: [USUAL_PARTY])
    doors: list[str] = field(default_factory=lambda: DOORS)
    odds: bool = False
    scale: int = 1
    layers: str = ""
    entries: int = 0
    browsers: int = 0


@dataclass(frozen=True)
class Timing:
    """One line through one door. A time that ran out is as long as was waited."""

    group: str
    core: str
    line: str
    door: str
    cost: Cost
    allowed: float
    ran_out: bool = False

    def gap(self) -> tuple[bool, float]:
        """Say how bad it is."""
        return self.ran_out, self.cost.seconds / self.allowed

    def time(self) -> str:
        """Write the time."""
        return ("over " if self.ran_out else "") + duration(self.cost.seconds)


def redraw(table: Table, events: HTTPResponse) -> None:
    """Do as an open page does: wait for word of a change, and fetch the screen."""
    next(event for event in events if event.startswith(b"event: changed"))
    table.fetch("/")


def through_page(table: Table, line: str, browsers: int) -> Cost:
    """Open a path, or type a line and wait until every browser has its new screen."""
    with ExitStack() as stack:
        streams = [stack.enter_context(table.open("/events")) for _ in range(browsers)]
        pool = stack.enter_context(ThreadPoolExecutor(browsers + 1))
        # A stream begins with an event.
        list(pool.map(redraw, [table] * browsers, streams))
        redrawn = pool.map(redraw, [table] * browsers, streams)
        start = time.perf_counter()
        if line.startswith("/"):
            table.fetch(line)
        else:
            table.type(line)
            if not line.startswith("odds"):
                table.fetch("/")
        list(redrawn)
        return table.cost_since(start)


@dataclass
class Survey:
    """Runs cases, and keeps count of those that were refused."""

    program: Program
    timeout: float
    refusals: int = 0

    def through(self, door: str, line: str, scene: Path, browsers: int) -> Cost:
        """Time a line on a copy of a campaign."""
        campaign = self.program.copy(scene)
        if door == "command":
            return self.program.run(line, campaign, self.timeout)
        files = {name: (self.program.folder / name).read_text() for name in line.split() if name.endswith(".txt")}
        with self.program.serve(campaign, self.timeout) as table:
            # A table is looked at before it is used.
            table.fetch("/")
            if door == "page":
                return through_page(table, line, browsers)
            start = time.perf_counter()
            table.call(line, files)
            return table.cost_since(start)

    def case(self, name: str, group: Group, core: str, size: int, case: str) -> Iterator[Timing]:
        """Set the scene, and time the case's last line and its odds through each door."""
        program = self.program
        *setup, played = map(str.strip, case.split(";"))
        scale = group.scale * (size // USUAL_PARTY if size == LARGE_PARTY else 1)
        try:
            scene = (
                scenes.chronicle(program, core, group.entries)
                if group.entries
                else scenes.party(program, core + group.layers, size)
            )
            if setup:
                scene = program.copy(scene, "scene")
                for line in setup:
                    program.run(f"{line} --no-stop", scene)
            for line in [played, f"odds {played}"] if group.odds else [played]:
                title = (
                    ("odds: " if line != played else "") + name + (f", party of {size}" if size == LARGE_PARTY else "")
                )
                allowed = scale * (FORECAST if line.startswith("odds") else ACTION)
                for door in group.doors:
                    try:
                        yield Timing(title, core, line, door, self.through(door, line, scene, group.browsers), allowed)
                    except TimeoutError:
                        yield Timing(title, core, line, door, Cost(self.timeout, 0), allowed, ran_out=True)
                        # The other doors would only wait as long.
                        break
        except RefusedError as refusal:
            self.refusals += 1
            print(f"refused in {core}, party of {size}: {refusal}", file=sys.stderr)


def print_worst(timings: list[Timing], count: int) -> None:
    """Print the worst lines, each by its worst door."""
    worst: dict[tuple[str, str, str], Timing] = {}
    for timing in sorted(timings, key=Timing.gap, reverse=True):
        worst.setdefault((timing.group, timing.core, timing.line), timing)
    print_head("Case", "Core", "Line", "Door", "Time", "Allowed", "Memory")
    for it in list(worst.values())[:count]:
        memory = "" if it.ran_out else mebibytes(it.cost.memory)
        print_row(it.group, it.core, f"`{it.line}`", it.door, it.time(), duration(it.allowed), memory)


def print_summary(timings: list[Timing]) -> None:
    """Print each group's median through each door, its slowest case and its most memory, over all the cores."""
    print_head("Case", "Command", "API", "Page", "Slowest", "Memory")
    for group in dict.fromkeys(timing.group for timing in timings):
        own = [timing for timing in timings if timing.group == group]
        by_door = [[it for it in own if it.door == door] for door in DOORS]
        medians = [
            sorted(them, key=lambda it: it.cost.seconds)[len(them) // 2].time() if them else "" for them in by_door
        ]
        slowest, memory = max(own, key=lambda it: it.cost.seconds), max(it.cost.memory for it in own)
        print_row(group, *medians, slowest.time(), mebibytes(memory) if memory else "")


def uncovered(program: Program, groups: dict[str, Group]) -> set[str]:
    """Find the actions that no case times. `run` is only other actions."""
    listed = program.run("odds --help").answer.partition("Actions:")[2].partition("Arguments:")[0]
    timed = {case.split(";")[-1].split()[0] for group in groups.values() for case in group.cases}
    return set(re.findall(r"^  (\S+)", listed, re.MULTILINE)) - timed - {"run"}


def main() -> None:
    """Run the cases that are asked for. Fail if one is refused, or if an action has none."""
    parser = arguments(__doc__)
    parser.add_argument("only", nargs="?", default="", help="a regular expression for `GROUP CORE PARTY: CASE`")
    parser.add_argument("--timeout", type=float, default=10, help="seconds to wait for each answer")
    parser.add_argument("--worst", type=int, default=30, help="how many of the worst to list")
    parser.add_argument("--door", choices=DOORS, help="use only this one")
    options = parser.parse_args()
    listed = tomllib.loads(Path(__file__).with_suffix(".toml").read_text())
    groups = {name: Group(**group) for name, group in listed["groups"].items()}
    timings: list[Timing] = []
    with installed(options) as program:
        survey = Survey(program, options.timeout)
        words = listed["words"]["all"] | {"foes": scenes.foes(program, 1000).name}
        for name, whole in groups.items():
            group = replace(whole, doors=[door for door in whole.doors if options.door in {None, door}])
            for size, core, pattern in product(group.parties, CORES, group.cases):
                try:
                    case = pattern.format_map(words | listed["words"][core])
                except KeyError:
                    continue
                if group.doors and re.search(options.only, f"{name} {core} {size}: {case}"):
                    timings += survey.case(name, group, core, size, case)
        missing = uncovered(program, groups)
    print_worst(timings, options.worst)
    print()
    print_summary(timings)
    if missing or survey.refusals:
        sys.exit(f"{survey.refusals} cases were refused. Actions without a case: {', '.join(missing) or 'none'}.")


if __name__ == "__main__":
    main()
