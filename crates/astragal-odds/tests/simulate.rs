//! The simulator, against the solver and itself.

use astragal_dice::Dice;
use astragal_dice::chance::{Ask, Chance, Log, Seeded, Silent, SubRule};
use astragal_odds::{Limits, Procedure, Tally, Trials, Watch, margin, run, simulate, solve};

/// The damage of one attack at some skill.
struct Attack;

impl SubRule for Attack {
    type Rules = Dice;
    type Key = i64;
    type Outcome = i64;
    type Note = ();

    fn run(weapon: &Dice, skill: &i64, who: &str, chance: &mut impl Chance, _: &mut impl Log<()>) -> i64 {
        let ask = Ask { who, purpose: &"attack" };
        if chance.d100(ask, |face| face <= *skill).outcome { chance.roll(ask, weapon) } else { 0 }
    }
}

/// Two fighters take turns, and lose skill with their hit points.
struct Duel(Dice);

impl Procedure for Duel {
    type State = ([i64; 2], usize);
    type Stage = ();

    fn start(&self) -> (Self::State, Option<()>) {
        (([12, 12], 0), Some(()))
    }

    fn step(&self, (points, turn): &mut Self::State, chance: &mut impl Chance) -> Option<()> {
        let damage = chance.tabulated::<Attack>(&self.0, 20 + 3 * points[*turn], "Ada", &mut Silent);
        *turn = 1 - *turn;
        points[*turn] = (points[*turn] - damage).max(0);
        (points[*turn] > 0).then_some(())
    }
}

fn duel() -> Duel {
    Duel("1d6+1".parse().unwrap())
}

/// Holds a sum of floats, whose last bits show the order of merging.
#[derive(Debug, Default, PartialEq)]
struct Score {
    wins: u64,
    vigour: f64,
}

impl Tally for Score {
    fn merge(&mut self, other: Self) {
        self.wins += other.wins;
        self.vigour += other.vigour;
    }
}

fn score(trials: Trials) -> Score {
    let duel = duel();
    let (score, _) = simulate(trials, &Watch::default(), |chance, score: &mut Score| {
        let ([first, _], _) = run(&duel, chance);
        score.merge(Score { wins: u64::from(first > 0), vigour: (first as f64).sqrt() });
    });
    score
}

#[test]
fn exact_simulated_and_played_odds_agree() {
    let (duel, count) = (duel(), 100_000);
    let solution = solve(&duel, Limits { branches: 10_000, states: 1_000 }, &Watch::default()).unwrap();
    let exact: f64 = solution.ends.iter().filter(|(([first, _], _), _)| *first > 0).map(|(_, p)| p).sum();

    let mut seeded = Seeded::new(1, 0);
    let played = (0..count).filter(|_| run(&duel, &mut seeded).0[0] > 0).count() as u64;
    for wins in [played, score(Trials { count, seed: 1, threads: None }).wins] {
        assert!((wins as f64 / count as f64 - exact).abs() < 2.0 * margin(count));
    }
}

#[test]
fn the_answer_depends_on_the_seed_and_not_on_the_threads() {
    for count in [1_000, 50_001] {
        let with = |seed, threads| score(Trials { count, seed, threads });
        let alone = with(1, Some(1));
        for threads in [None, Some(0), Some(2), Some(7), Some(usize::MAX)] {
            assert_eq!(with(1, threads), alone);
        }
        assert_ne!(with(2, None), alone);
    }
}

#[test]
fn every_trial_is_run_once() {
    for count in [0, 1, 63, 64, 65, 1_000] {
        assert_eq!(
            simulate(Trials { count, seed: 0, threads: None }, &Watch::default(), |_, runs: &mut u64| *runs += 1),
            (count, count)
        );
    }
}

#[test]
fn the_margin_is_a_point_at_ten_thousand_trials() {
    assert!((margin(10_000) - 0.0098).abs() < 1e-6);
    assert_eq!(margin(0), 1.0);
}

#[test]
fn a_simulation_that_is_stopped_gives_what_it_has() {
    let watch = Watch::default();
    let (runs, done) = simulate(Trials { count: 1 << 40, seed: 0, threads: Some(1) }, &watch, |_, runs: &mut u64| {
        *runs += 1;
        if *runs == 1000 {
            watch.stop();
        }
    });
    assert_eq!((runs, done), (1000, 1000));
}
