"""Time Astragal beside the best other tool at each job, and beside itself at other sizes.

Answers are checked to agree before times are compared. The two sides take turns, and each is given its quickest run.
"""

import json
import math
import shutil
import statistics
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import duel
import scenes
from program import ROOT, Cost, Program, arguments, cargo, duration, installed, mebibytes, print_head, print_row

TRIALS = 1_000_000
# Two sides take turns until they have had this many runs, or have used this many seconds between them.
RUNS, PATIENCE = 15, 15.0
TRACKED = ["track weather on", "track supplies on", "track upkeep on", "arrive city", "assign party work"]

# Seconds, and the chance that the first side wins.
Answer = tuple[float, float]


@dataclass(frozen=True)
class Row:
    """A line of the table. The ratio must reach the target, or with `at_most` stay within it."""

    job: str
    ours: str
    other: str
    ratio: float
    target: float
    at_most: bool = False

    def print(self) -> None:
        """Print it."""
        met = self.ratio <= self.target if self.at_most else self.ratio >= self.target
        ratio = f"{self.ratio:.3g}x " + ("as much" if self.at_most else "as fast")
        target = ("at most " if self.at_most else "") + f"{self.target:g}x"
        print_row(self.job, self.ours, self.other, ratio, target, "yes" if met else "**no**")


def faster(job: str, ours: float, peer: str, theirs: float, target: float) -> Row:
    """Compare our seconds with a peer's."""
    return Row(job, duration(ours), f"{peer}: {duration(theirs)}", theirs / ours, target)


def race(ours: Callable[[], Answer], theirs: Callable[[], Answer], tolerance: float) -> tuple[float, float]:
    """Give each side's least time, or stop if their answers differ."""
    times: list[tuple[float, float]] = []
    while len(times) < RUNS and sum(map(sum, times)) < PATIENCE:
        (our_time, our_answer), (their_time, their_answer) = ours(), theirs()
        if abs(our_answer - their_answer) > tolerance:
            message = f"the answers differ: {our_answer} and {their_answer}"
            raise SystemExit(message)
        times.append((our_time, their_time))
    return min(time for time, _ in times), min(time for _, time in times)


def fight(program: Program, plan: str, flags: str) -> Answer:
    """Ask the odds of a plan in examples/simple-duel."""
    shutil.copytree(ROOT / "examples/simple-duel", program.folder, dirs_exist_ok=True)
    odds = json.loads(program.run(f"--rules heroic,rules.toml odds run {plan}.plan {flags} --json").answer)
    return odds["seconds"], odds["result"]["first"]


def simulated(program: Program, threads: int) -> Answer:
    """Simulate the duel."""
    return fight(program, "duel", f"--method simulate --trials {TRIALS} --threads {threads} --seed {program.seed}")


def dice(job: str, title: str, target: float) -> Iterator[Row]:
    """Run the crate that has the other dice crates."""
    for line in cargo("run", "--quiet", "--release", "--manifest-path=benches/dice/Cargo.toml", job).splitlines():
        text, ours, peer, theirs = line.split()
        yield faster(f"{title} `{text}`", float(ours), peer, float(theirs), target)


def rolls(_: Program) -> Iterator[Row]:
    """Parse and roll, keeping the faces, against the better of tyche and ndm."""
    return dice("roll", "Parse and roll", 3)


def distributions(_: Program) -> Iterator[Row]:
    """Work out exact distributions, against xdy."""
    rows = list(dice("distribution", "Distribution of", 2))
    yield from rows
    yield Row("Distributions, geometric mean", "", "", statistics.geometric_mean(row.ratio for row in rows), 10)


def exact(program: Program) -> Iterator[Row]:
    """Solve the simple fights, against Storm."""
    fights = [
        ("Exact duel", "duel", 1, 5),
        ("Exact 2 v 2, all on the first foe", "pairs-first", 2, 5),
        ("Exact 2 v 2, each on the foe opposite", "pairs-opposite", 2, 2),
    ]
    for job, plan, side, target in fights:
        storm = partial(duel.storm, program.folder, side, opposite=plan == "pairs-opposite")
        ours, theirs = race(partial(fight, program, plan, "--method exact"), storm, 1e-9)
        yield faster(job, ours, "Storm", theirs, target)


def simulation(program: Program) -> Iterator[Row]:
    """Simulate the duel on one core, against numpy."""
    five_errors = 5 * math.sqrt(0.5 / TRIALS)
    ours, theirs = race(partial(simulated, program, 1), partial(duel.numpy, TRIALS, program.seed), five_errors)
    yield faster(f"{TRIALS:,} duels on one core", ours, "numpy", theirs, 2)


def cores(program: Program) -> Iterator[Row]:
    """Simulate on two cores, against one."""
    two, one = race(partial(simulated, program, 2), partial(simulated, program, 1), 0)
    yield faster(f"{TRIALS:,} duels on two cores", two, "one core", one, 1.8)


def least_costs(program: Program, *cases: tuple[str, Path]) -> list[Cost]:
    """Run some lines in turn, each on a fresh copy of its campaign, and give each one's quickest run."""
    runs: list[list[Cost]] = []
    while len(runs) < RUNS and sum(cost.seconds for run in runs for cost in run) < PATIENCE:
        runs.append([program.run(line, program.copy(campaign)) for line, campaign in cases])
    return [min(costs, key=lambda cost: cost.seconds) for costs in zip(*runs, strict=True)]


def journal(program: Program) -> Iterator[Row]:
    """Play an action in a long campaign, against a new one."""
    campaigns = [scenes.chronicle(program, "bronze", 100_000), scenes.party(program, "bronze", 6)]
    old, new = (cost.seconds for cost in least_costs(program, *[("check Orsa dodge", it) for it in campaigns]))
    yield Row("`check` after 100,000 entries", duration(old), f"new: {duration(new)}", old / new, 1.5, at_most=True)


def tenfold(program: Program) -> Iterator[Row]:
    """Do ten times the work, against the usual amount."""
    untracked = [scenes.party(program, "bronze", size) for size in (60, 6)]
    sixty, six = (program.copy(campaign, f"tracked-{campaign.stem}") for campaign in untracked)
    for campaign in six, sixty:
        program.play(["earn party 400W", *TRACKED], campaign)
    year, march = "wait 1y --no-stop", "odds travel 420km --terrain hindering"
    jobs = {
        "A year for 60, and for 6": [(year, sixty), (year, six)],
        "Odds of a march for 60, and for 6": [(march, campaign) for campaign in untracked],
        "Ten years, and one": [("wait 10y --no-stop", six), (year, six)],
        "Importing 1,000 foes, and 100": [(f"add {scenes.foes(program, count).name}", six) for count in (1000, 100)],
    }
    for job, cases in jobs.items():
        large, usual = least_costs(program, *cases)
        times, memories = (large.seconds, usual.seconds), (large.memory, usual.memory)
        for what, written, (more, less) in [("time", duration, times), ("memory", mebibytes, memories)]:
            yield Row(f"{job}: {what}", written(more), written(less), more / less, 12, at_most=True)


def main() -> None:
    """Print the rows that are asked for."""
    jobs = {job.__name__: job for job in [rolls, distributions, exact, simulation, cores, journal, tenfold]}
    parser = arguments(__doc__)
    parser.add_argument("--only", nargs="+", choices=jobs, default=list(jobs), help="run only these rows")
    options = parser.parse_args()
    with installed(options) as program:
        print_head("Job", "Ours", "Against", "Ratio", "Target", "Met")
        for name in options.only:
            for row in jobs[name](program):
                row.print()


if __name__ == "__main__":
    main()
