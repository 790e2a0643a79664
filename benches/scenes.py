"""Campaigns and files to measure with, all made at random from the seed."""

import random
from functools import cache
from pathlib import Path

from program import Program

# The longest plan that Astragal takes.
PLAN_LINES = 10_000


@cache
def party(program: Program, rules: str, size: int) -> Path:
    """Start a campaign of random characters: Orsa, Dunn, and Hero 1, Hero 2 and so on."""
    name = f"{rules}-{size}"
    program.run(f"new {name} --rules {rules} --seed {program.seed}")
    campaign = program.folder / f"{name}.astragal"
    program.play(["create Orsa", "create Dunn", f"create Hero --count {size - 2}"], campaign)
    return campaign


@cache
def chronicle(program: Program, core: str, entries: int) -> Path:
    """Play a party of six until its journal is long."""
    campaign = program.copy(party(program, core, 6), f"{core}-{entries}-entries")
    lines = ["check Orsa CONx5", "check Dunn DEXx3", "roll 3d6", "wait 10min", "check party POWx5"]
    dice = random.Random(program.seed)
    for done in range(0, entries, PLAN_LINES):
        program.play(dice.choices(lines, k=min(PLAN_LINES, entries - done)), campaign)
    return campaign


@cache
def foes(program: Program, count: int) -> Path:
    """Write a file of stat blocks, no two alike."""
    dice = random.Random(program.seed)

    def block(number: int) -> str:
        scores = " ".join(f"{score} {dice.randint(6, 18)}" for score in ["STR", "CON", "SIZ", "INT", "POW", "DEX"])
        weapon = dice.choice(["Club {}% 1D6+db", "Shortsword {}% 1D6+1+db", "Bite {}% 1D8", "Sling {}% 1D8"])
        return (
            f"Raider {number}\n{scores}\nHP {dice.randint(8, 18)}, ARM {dice.randint(0, 5)}\n"
            f"{weapon.format(dice.randint(25, 90))}\nDodge {dice.randint(10, 60)}%, Hide {dice.randint(10, 60)}%\n"
        )

    file = program.folder / f"foes-{count}.txt"
    file.write_text("\n".join(block(number + 1) for number in range(count)))
    return file
