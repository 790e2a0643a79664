//! The exact solver, against closed forms and brute force.

use std::collections::BTreeMap;

use astragal_dice::Dice;
use astragal_dice::Faces;
use astragal_dice::chance::{Ask, Chance, Seeded};
use astragal_odds::{Limits, Procedure, Solution, TooLarge, Watch};

const ASK: Ask = Ask { who: "Ada", purpose: &"luck" };
fn solve<P: Procedure>(procedure: &P, limits: Limits) -> Result<Solution<P::State>, TooLarge> {
    astragal_odds::solve(procedure, limits, &Watch::default())
}

const AMPLE: Limits = Limits { branches: 10_000_000, states: 1_000_000 };

#[track_caller]
fn assert_close(found: f64, expected: f64) {
    assert!((found - expected).abs() <= 1e-11 * expected.abs().max(1.0), "found {found}, expected {expected}");
}

fn odds_of<S>(solution: &Solution<S>, event: impl Fn(&S) -> bool) -> f64 {
    solution.ends.iter().filter(|(state, _)| event(state)).map(|(_, p)| p).sum()
}

#[track_caller]
fn solved<P: Procedure>(procedure: &P) -> Solution<P::State> {
    let solution = solve(procedure, AMPLE).unwrap();
    assert_close(odds_of(&solution, |_| true) + solution.cut_off, 1.0);
    solution
}

/// Gambler's ruin: win a coin `win` times in a hundred, or lose one.
struct Ruin {
    coins: i32,
    goal: i32,
    win: i64,
}

impl Procedure for Ruin {
    type State = i32;
    type Stage = ();

    fn start(&self) -> (i32, Option<()>) {
        (self.coins, (1..self.goal).contains(&self.coins).then_some(()))
    }

    fn step(&self, coins: &mut i32, chance: &mut impl Chance) -> Option<()> {
        *coins += chance.d100(ASK, |face| if face <= self.win { 1 } else { -1 }).outcome;
        (1..self.goal).contains(coins).then_some(())
    }
}

#[test]
fn a_fair_gamble_of_any_length() {
    for (coins, goal) in [(1, 2), (1, 3), (3, 10), (40, 101), (300, 1_000)] {
        let solution = solved(&Ruin { coins, goal, win: 50 });
        assert_close(odds_of(&solution, |&end| end == goal), f64::from(coins) / f64::from(goal));
        assert_close(solution.mean_steps, f64::from(coins * (goal - coins)));
        assert_eq!((solution.states, solution.branches), (goal as usize + 1, 2 * (goal as u64 - 1)));
    }
}

#[test]
fn an_unfair_gamble_of_any_length() {
    for goal in [10, 200, 2_000] {
        let solution = solved(&Ruin { coins: 2, goal, win: 80 });
        let rich = (1.0 - 0.25_f64.powi(2)) / (1.0 - 0.25_f64.powi(goal));
        assert_close(odds_of(&solution, |&end| end == goal), rich);
        assert_close(solution.mean_steps, (rich * f64::from(goal) - 2.0) / 0.6);
    }
}

#[test]
fn a_long_path_needs_no_deep_stack() {
    assert_close(solved(&Ruin { coins: 1, goal: 200_000, win: 100 }).mean_steps, 199_999.0);
}

#[test]
fn a_procedure_may_be_over_at_the_start() {
    let expected =
        Solution { ends: vec![(0, 1.0)], by_count: vec![1.0], cut_off: 0.0, mean_steps: 0.0, states: 1, branches: 0 };
    assert_eq!(solved(&Ruin { coins: 0, goal: 5, win: 50 }), expected);
}

#[test]
fn limits_are_exact() {
    let gamble = Ruin { coins: 3, goal: 10, win: 50 };
    assert!(solve(&gamble, Limits { branches: 18, states: 11 }).is_ok());
    let stopped = Watch::default();
    stopped.stop();
    assert_eq!(astragal_odds::solve(&gamble, AMPLE, &stopped), Err(TooLarge::Stopped));
    assert_eq!(solve(&gamble, Limits { branches: 17, states: 11 }), Err(TooLarge::Branches));
    assert_eq!(solve(&gamble, Limits { branches: 18, states: 10 }), Err(TooLarge::States));
}

#[test]
fn slow_iteration_is_limited_too() {
    let gamble = Ruin { coins: 2_500, goal: 5_000, win: 50 };
    assert_eq!(solve(&gamble, Limits { branches: 20_000, ..AMPLE }), Err(TooLarge::Branches));
}

/// Adds up a roll a day.
struct Sum {
    dice: Dice,
    days: u32,
}

impl Procedure for Sum {
    type State = (u32, i64);
    type Stage = u32;

    fn start(&self) -> (Self::State, Option<u32>) {
        ((0, 0), Some(0))
    }

    fn step(&self, (day, sum): &mut Self::State, chance: &mut impl Chance) -> Option<u32> {
        *sum += chance.roll(ASK, &self.dice);
        *day += 1;
        (*day < self.days).then_some(*day)
    }
}

#[test]
fn equal_states_merge_and_finished_stages_are_freed() {
    let limits = Limits { branches: 10_000, states: 200 };
    let solution = solve(&Sum { dice: "d6".parse().unwrap(), days: 20 }, limits).unwrap();
    assert_eq!((solution.states, solution.cut_off), ((0..=20).map(|day| 5 * day + 1).sum(), 0.0));
    assert_close(solution.mean_steps, 20.0);
    for &(total, p) in "20d6".parse::<Dice>().unwrap().odds().unwrap() {
        assert_close(odds_of(&solution, |&(_, sum)| sum == total) / p, 1.0);
    }
}

#[test]
fn the_tail_of_exploding_dice_is_cut_off() {
    let dice: Dice = "d6!".parse().unwrap();
    let kept: f64 = dice.odds().unwrap().iter().map(|(_, p)| p).sum();
    assert_close(solved(&Sum { dice, days: 3 }).cut_off / (1.0 - kept), 3.0);
}

#[test]
fn dice_without_odds_are_too_large() {
    let dice: Dice = "1000d100000".parse().unwrap();
    assert_eq!(solve(&Sum { dice: dice.clone(), days: 1 }, AMPLE), Err(TooLarge::Dice(dice.to_string())));
}

/// An even chance to recover each day, with no last day.
struct Illness;

impl Procedure for Illness {
    type State = ();
    type Stage = ();

    fn start(&self) -> ((), Option<()>) {
        ((), Some(()))
    }

    fn step(&self, _: &mut (), chance: &mut impl Chance) -> Option<()> {
        chance.d100(ASK, |face| face <= 50).outcome.then_some(())
    }
}

/// Another procedure with its steps counted, each as a stage.
struct Timed<P>(P);

impl<P: Procedure> Procedure for Timed<P> {
    type State = (u32, P::State);
    type Stage = u32;

    fn start(&self) -> (Self::State, Option<u32>) {
        let (state, stage) = self.0.start();
        ((0, state), stage.map(|_| 0))
    }

    fn step(&self, (time, state): &mut Self::State, chance: &mut impl Chance) -> Option<u32> {
        *time += 1;
        self.0.step(state, chance).map(|_| *time)
    }
}

#[test]
fn a_geometric_tail_ends_as_a_loop_or_as_stages() {
    let (looped, timed) = (solved(&Illness), solved(&Timed(Illness)));
    assert_eq!((looped.mean_steps, looped.cut_off), (2.0, 0.0));
    assert_close(timed.mean_steps, 2.0);
    assert_eq!((timed.ends.len(), timed.cut_off), (100, 0.5_f64.powi(100)));
}

/// Each state leads to one of four, by a d100. States past the list are ends.
struct Maze {
    doors: Vec<[usize; 4]>,
    rooms_per_stage: usize,
}

impl Maze {
    const SHARES: [f64; 4] = [0.1, 0.2, 0.3, 0.4];

    /// Doors lead up to `back` rooms back, within the stage, and up to `on` rooms on.
    fn random(seed: u64, rooms: usize, rooms_per_stage: usize, back: usize, on: usize) -> Self {
        let mut dice = Seeded::new(seed, 0);
        let mut door = |room: usize| {
            let first = room.saturating_sub(back).max(room - room % rooms_per_stage);
            first + dice.face((room + on - first + 1) as u32) as usize - 1
        };
        Self { doors: (0..rooms).map(|room| [room; 4].map(&mut door)).collect(), rooms_per_stage }
    }

    /// The odds of each end and the mean steps, by moving the probability a step at a time.
    fn brute_force(&self) -> (BTreeMap<usize, f64>, f64) {
        let (mut ends, mut steps) = (BTreeMap::new(), 0.0);
        let mut now = vec![0.0; self.doors.len()];
        now[0] = 1.0;
        while now.iter().sum::<f64>() > 1e-16 {
            let mut next = vec![0.0; now.len()];
            for (doors, p) in self.doors.iter().zip(now) {
                steps += p;
                for (&to, share) in doors.iter().zip(Self::SHARES) {
                    *next.get_mut(to).unwrap_or_else(|| ends.entry(to).or_default()) += p * share;
                }
            }
            now = next;
        }
        (ends, steps)
    }
}

impl Procedure for Maze {
    type State = usize;
    type Stage = usize;

    fn start(&self) -> (usize, Option<usize>) {
        (0, Some(0))
    }

    fn step(&self, room: &mut usize, chance: &mut impl Chance) -> Option<usize> {
        let door = chance.d100(ASK, |face| [10, 30, 60].partition_point(|&top| top < face)).outcome;
        *room = self.doors[*room][door];
        (*room < self.doors.len()).then_some(*room / self.rooms_per_stage)
    }
}

#[test]
fn random_mazes_match_brute_force() {
    let shapes =
        [(60, 60, 0, 9), (60, 60, 2, 9), (60, 7, 5, 9), (60, 60, 60, 60), (400, 400, 400, 200), (900, 1, 0, 300)];
    for (rooms, rooms_per_stage, back, on) in shapes {
        for seed in 0..10 {
            let maze = Maze::random(seed, rooms, rooms_per_stage, back, on);
            let (solution, (ends, steps)) = (solved(&maze), maze.brute_force());
            assert_close(solution.mean_steps, steps);
            ends.into_iter().for_each(|(end, p)| assert_close(odds_of(&solution, |&room| room == end), p));
        }
    }
}

#[test]
fn what_can_never_leave_is_cut_off() {
    // Room 1 leads only to itself, and rooms 2 and 3 only to each other.
    let solution = solved(&Maze { doors: vec![[1, 2, 0, 4], [1; 4], [3; 4], [2; 4]], rooms_per_stage: 4 });
    assert_close(solution.cut_off, 3.0 / 7.0);
    assert_close(solution.mean_steps, 10.0 / 7.0);
}

/// A maze whose states all hash alike.
struct Colliding(Maze);

#[derive(Clone, PartialEq, Eq)]
struct Room(usize);

impl std::hash::Hash for Room {
    fn hash<H: std::hash::Hasher>(&self, _: &mut H) {}
}

impl Procedure for Colliding {
    type State = Room;
    type Stage = usize;

    fn start(&self) -> (Room, Option<usize>) {
        (Room(0), Some(0))
    }

    fn step(&self, room: &mut Room, chance: &mut impl Chance) -> Option<usize> {
        self.0.step(&mut room.0, chance)
    }
}

#[test]
fn results_do_not_depend_on_hash_values() {
    let maze = Maze::random(1, 400, 150, 50, 60);
    let (plain, colliding) = (solved(&maze), solved(&Colliding(maze)));
    assert_eq!(plain.ends, colliding.ends.into_iter().map(|(Room(room), p)| (room, p)).collect::<Vec<_>>());
    assert_eq!(plain.mean_steps, colliding.mean_steps);
}

/// A fair gamble whose ends are told apart by their number of steps.
struct Counted(Ruin);

impl Procedure for Counted {
    type State = i32;
    type Stage = ();

    fn start(&self) -> (i32, Option<()>) {
        self.0.start()
    }

    fn step(&self, coins: &mut i32, chance: &mut impl Chance) -> Option<()> {
        self.0.step(coins, chance)
    }

    fn counts_up_to(&self) -> usize {
        4
    }
}

#[test]
fn ends_are_told_apart_by_their_count() {
    // With one coin of three, ruin comes at an odd step and riches at an even one, each half as likely as the last.
    let solution = solved(&Counted(Ruin { coins: 1, goal: 3, win: 50 }));
    for ((end, _), shares) in solution.ends.iter().zip(solution.by_count.chunks(5)) {
        let expected = if *end == 0 { [0.0, 0.5, 0.0, 0.125, 1.0 / 24.0] } else { [0.0, 0.0, 0.25, 0.0, 1.0 / 12.0] };
        shares.iter().zip(expected).for_each(|(found, expected)| assert_close(*found, expected));
    }
    assert_eq!(solution.by_count.len(), 10);
    assert_close(solution.mean_steps, 2.0);
}

/// Keeps every face that it has rolled, and counts its steps.
struct Hoard(std::cell::Cell<u64>);

impl Procedure for Hoard {
    type State = Vec<i64>;
    type Stage = usize;

    fn start(&self) -> (Vec<i64>, Option<usize>) {
        (Vec::new(), Some(0))
    }

    fn step(&self, faces: &mut Vec<i64>, chance: &mut impl Chance) -> Option<usize> {
        self.0.set(self.0.get() + 1);
        faces.push(chance.roll(Ask { who: "", purpose: &"" }, &Dice::die(20)));
        Some(faces.len()).filter(|rolled| *rolled < 8)
    }
}

#[test]
fn what_is_bound_to_fail_is_given_up_early() {
    let hoard = Hoard(0.into());
    assert_eq!(solve(&hoard, Limits { branches: 1_000_000, ..AMPLE }), Err(TooLarge::Branches));
    assert!(hoard.0.get() < 50_000, "{} steps", hoard.0.get());
}
