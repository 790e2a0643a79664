//! A simulated table: random campaigns in every core, with what must always hold checked after each line.
//!
//! `ASTRAGAL_SEEDS=100..200` plays other campaigns, or more. A failure prints its seed and its lines, and keeps
//! its campaign.

mod lines;
mod referee;

use std::collections::{BTreeMap, BTreeSet};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;

use astragal_campaign::plan::Door;
use astragal_rules::{Fault, Result, fault};
use rayon::prelude::*;

use self::lines::Author;
use self::referee::{REOPEN, Referee};

const RULES: [&str; 6] = ["bronze", "heroic", "saga", "bronze,marks", "heroic,marks", "saga,marks"];
const HOUSE_RULES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../examples/house-rules");
const LINES: usize = 400;

/// The example house rules, and one plan.
#[derive(Default)]
struct Examples {
    plan: String,
}

impl Door for Examples {
    fn read(&self, path: &Path) -> Result<String> {
        match path.to_str() {
            Some("it.plan") => Ok(self.plan.clone()),
            _ => std::fs::read_to_string(Path::new(HOUSE_RULES).join(path)).map_err(Fault::new),
        }
    }

    fn ask(&mut self, _: &str) -> Result<String> {
        Err(fault!("nobody is there"))
    }
}

fn house_rules() -> Vec<String> {
    let files = Path::new(HOUSE_RULES).read_dir().unwrap().flatten();
    let mut names: Vec<_> = files.map(|file| file.file_name().into_string().unwrap()).collect();
    names.sort();
    names
}

/// How often each command was given, and how often it was accepted.
type Tally = BTreeMap<String, [usize; 2]>;

/// What a panic said, if there was one.
fn failure(work: impl FnOnce()) -> Option<String> {
    let panic = catch_unwind(AssertUnwindSafe(work)).err()?;
    panic.downcast_ref::<String>().cloned().or(panic.downcast_ref::<&str>().map(|it| it.to_string()))
}

/// The next lines: mostly an action, and now and then with its odds first, or in place of an earlier one.
fn next_lines(author: &mut Author, referee: &Referee) -> Vec<String> {
    let mut lines = author.lines(&referee.campaign, &referee.now.0);
    let line = lines.pop().unwrap();
    let earlier = referee.standing.iter().rev().take(6).find(|_| author.one_in(3));
    let last = match earlier.filter(|_| author.one_in(20)) {
        Some((number, old)) if author.one_in(2) => {
            vec![format!("amend {number} {old}")]
        }
        Some((number, _)) => vec![format!("amend {number} {line}")],
        None if author.one_in(15) => vec![line, REOPEN.to_owned()],
        None if author.one_in(25) => vec![format!("odds {line} --method simulate --trials 20 --seed 1"), line],
        None if author.one_in(20) && is_quick(&line, referee) => vec![format!("odds {line}"), line],
        None => vec![line],
    };
    [lines, last].concat()
}

/// Whether its exact odds are likely to be quick.
fn is_quick(line: &str, referee: &Referee) -> bool {
    let slow =
        ["fight", "round", "wait", "rest", "travel", "train", "learn", "pray", "burn", "create", "add", "spirit"];
    referee.now.0.world.fight.is_none() && !slow.iter().any(|verb| line.starts_with(verb))
}

/// Plays one campaign; its tally, and whether every promise was kept.
fn campaign(seed: u64) -> (Tally, bool) {
    let rules = RULES[seed as usize % RULES.len()];
    let (mut referee, mut author) = (Referee::new(rules, seed), Author::new(seed, seed % 5 == 4));
    let (mut tally, mut lines, mut broken) = (Tally::new(), Vec::new(), BTreeSet::new());
    let mut report = |cause: String, lines: &[String], path: &Path| {
        // Play goes on, so that one fault hides no other, and each is told once.
        if broken.insert(cause.split(':').next().unwrap().to_owned()) {
            let kept = format!("{}/seed-{seed}-line-{}.astragal", env!("CARGO_TARGET_TMPDIR"), lines.len());
            std::fs::copy(path, &kept).unwrap();
            let (last, lines) = (lines.last().unwrap(), lines.join("\n  "));
            println!(
                "  new it --rules {rules} --seed {seed}\n  {lines}\nSeed {seed}, at `{last}`: {cause}\nSee {kept}"
            );
        }
    };
    while lines.len() < LINES {
        for line in next_lines(&mut author, &referee) {
            let [given, accepted] = tally.entry(line.split(' ').next().unwrap().to_owned()).or_default();
            *given += 1;
            let cause = failure(|| *accepted += usize::from(referee.play(&line)));
            lines.push(line);
            cause.into_iter().for_each(|cause| report(cause, &lines, &referee.path));
        }
    }
    failure(|| referee.adjourn()).into_iter().for_each(|cause| report(cause, &lines, &referee.path));
    (tally, broken.is_empty())
}

#[test]
fn random_campaigns_keep_every_promise() {
    let seeds = std::env::var("ASTRAGAL_SEEDS").unwrap_or("0..10".to_owned());
    let (first, end) = seeds.split_once("..").expect("ASTRAGAL_SEEDS is a range, as 100..200");
    let played: Vec<_> = (first.parse().unwrap()..end.parse::<u64>().unwrap()).into_par_iter().map(campaign).collect();

    let mut total = Tally::new();
    for (verb, [given, accepted]) in played.iter().flat_map(|(tally, _)| tally) {
        let sum = total.entry(verb.clone()).or_default();
        *sum = [sum[0] + given, sum[1] + accepted];
    }
    let [given, accepted] = [0, 1].map(|at| total.values().map(|counts| counts[at]).sum::<usize>());
    println!("{given} lines, of which {accepted} were accepted: {total:?}");
    let failures = played.iter().filter(|(_, is_sound)| !is_sound).count();
    assert_eq!(failures, 0, "campaigns broke a promise; their seeds and lines are printed above");
    assert!(accepted * 3 > given, "most lines are refused, so the patterns in lines.txt are out of date");
}
