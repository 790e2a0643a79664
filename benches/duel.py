"""The fights of examples/simple-duel, written for Storm and for numpy.

Both are handed the net damage of a blow as a finished table, which is not timed, and are asked only who wins.
"""

import time
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product
from pathlib import Path

import numpy as np
import stormpy
from numpy.typing import NDArray


@dataclass(frozen=True)
class Fighter:
    """A sheet. Dice are lists of the faces of each die, and a number is a die with one face."""

    hp: int
    skill: float
    dodge: float
    weapon: list[range]
    bonus: list[range]
    armour: list[range]

    @property
    def major(self) -> int:
        """The least damage from one blow that starts them bleeding."""
        return self.hp // 2


def d(sides: int, plus: int = 0) -> range:
    """List the faces of a die."""
    return range(1 + plus, sides + 1 + plus)


FIRST = Fighter(hp=14, skill=0.8, dodge=0.7, weapon=[d(8, 1)], bonus=[d(4)], armour=[d(6)])
SECOND = Fighter(hp=16, skill=0.65, dodge=0.6, weapon=[d(6), d(6, 2)], bonus=[], armour=[d(8, -1)])


def blow(attacker: Fighter, target: Fighter) -> list[float]:
    """Give the chance of each net damage, from 0 to all the target's hit points."""
    chances = [0.0] * (target.hp + 1)
    for share, rolls in [(0.8, 1), (0.2, 2)]:
        throws = product(product(*attacker.weapon * rolls, *attacker.bonus), product(*target.armour))
        ways = Counter(min(max(sum(damage) - sum(armour), 0), target.hp) for damage, armour in throws)
        for damage, count in ways.items():
            chances[damage] += attacker.skill * share * (1 - target.dodge) * count / ways.total()
    return [1 - sum(chances[1:]), *chances[1:]]


def prism(side: int, *, opposite: bool) -> Iterator[str]:
    """Write a fight of `side` against as many as a PRISM model. A step is a blow, or the bleeding that ends a round."""
    fighters = [FIRST] * side + [SECOND] * side
    end = len(fighters)
    sides = [range(side), range(side, end)]

    def turn_from(seat: int) -> str:
        # Passing over the fallen saves Storm their states.
        return "".join(f"hp{later}>0 ? {later} : " for later in range(seat, end)) + str(end)

    firsts, seconds = (f"({' | '.join(f'hp{seat}>0' for seat in seats)})" for seats in sides)
    yield "dtmc"
    yield f"module fight turn : [0..{end}] init 0;"
    for seat, fighter in enumerate(fighters):
        yield f"hp{seat} : [0..{fighter.hp}] init {fighter.hp}; bleeds{seat} : [0..1] init 0;"
    for seat, fighter in enumerate(fighters):
        foes = list(sides[seat < side])
        if opposite and seat % side:
            foes.reverse()
        for rank, foe in enumerate(foes):
            guard = "".join(f"hp{rather}=0 & " for rather in foes[:rank]) + f"hp{foe}>0 & hp{seat}>0"
            outcomes = []
            for damage, chance in enumerate(blow(fighter, fighters[foe])):
                bleeds = "1" if damage >= fighters[foe].major else f"bleeds{foe}"
                hurt = f" & (hp{foe}'=max(hp{foe}-{damage},0)) & (bleeds{foe}'=hp{foe}>{damage} ? {bleeds} : 0)"
                turn = turn_from(seat + 1).replace(f"hp{foe}>0", f"hp{foe}>{damage}")
                outcomes.append(f"{chance:.20f} : (turn'={turn}){hurt if damage else ''}")
            yield f"[] turn={seat} & {guard} -> {' + '.join(outcomes)};"
    bleeding = [f"(hp{at}'=hp{at}-bleeds{at}) & (bleeds{at}'=hp{at}>1 ? bleeds{at} : 0)" for at in range(end)]
    turn = "".join(f"hp{at}>bleeds{at} ? {at} : " for at in range(end))
    yield f"[] turn={end} & {firsts} & {seconds} -> (turn'={turn}{end}) & {' & '.join(bleeding)};"
    yield f"[] !{firsts} | !{seconds} -> true;"
    yield f'endmodule label "won" = {firsts} & !{seconds};'


def storm(folder: Path, side: int, *, opposite: bool) -> tuple[float, float]:
    """Give the seconds that Storm takes to build and check a fight, and the first side's chance."""
    file = folder / "fight.prism"
    file.write_text("\n".join(prism(side, opposite=opposite)))
    program = stormpy.parse_prism_program(file)
    question = stormpy.parse_property('P=? [F "won"]', program)
    # The sparse engine and the topological solver, without the bounds that stormpy adds unasked. The decision-diagram
    # and hybrid engines take several times as long, and the other solvers are less exact and hardly quicker.
    settings = stormpy.Environment()
    start = time.perf_counter()
    model = stormpy.build_model(program, question)
    answer = stormpy.model_checking(model, question, only_initial_states=True, environment=settings)
    return time.perf_counter() - start, answer.get_value(model.initial_states[0])


def lookup(attacker: Fighter, target: Fighter) -> NDArray[np.int8]:
    """Give the net damage for each value of 16 random bits, which rounds a chance by at most 0.00002."""
    return np.searchsorted(np.cumsum(blow(attacker, target)), (np.arange(2**16) + 0.5) / 2**16).astype(np.int8)


def numpy(trials: int, seed: int) -> tuple[float, float]:
    """Give the seconds that numpy takes to simulate duels, and the share that the first fighter wins."""
    # A batch fits the processor's cache. Dropping finished duels costs more than a round, so it is done only at times.
    batch, rounds_between_drops = 2**16, 4
    blows, majors = [lookup(SECOND, FIRST), lookup(FIRST, SECOND)], [FIRST.major, SECOND.major]
    bits = np.random.SFC64(seed)
    wins = 0
    start = time.perf_counter()
    for done in range(0, trials, batch):
        hp = np.array([[FIRST.hp], [SECOND.hp]], np.int8).repeat(min(batch, trials - done), axis=1)
        bleeds = np.zeros(hp.shape, bool)
        while count := hp.shape[1]:
            going = np.ones(count, bool)
            for _ in range(rounds_between_drops):
                draws = bits.random_raw((count + 1) // 2).view(np.uint16)
                for target in (1, 0):
                    damage = blows[target].take(draws[target * count :][:count], mode="wrap")
                    hp[target] -= damage
                    bleeds[target] |= damage >= majors[target]
                    if target:
                        wins += int(np.count_nonzero(going & (hp[1] <= 0)))
                    going &= hp[target] > 0
                hp -= bleeds
                standing = hp > 0
                wins += int(np.count_nonzero(going & standing[0] & ~standing[1]))
                going &= standing[0] & standing[1]
            left = np.flatnonzero(going)
            hp, bleeds = hp.take(left, axis=1), bleeds.take(left, axis=1)
    return time.perf_counter() - start, wins / trials
