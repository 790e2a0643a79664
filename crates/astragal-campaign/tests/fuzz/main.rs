//! Good inputs of each kind, spoilt at random, and the inputs in `found` that once caused a panic.
//!
//! `ASTRAGAL_FUZZ_SECONDS=180` gives each kind that long, from a fresh seed.

mod targets;

use std::hash::{BuildHasher, RandomState};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use astragal_dice::Faces;
use astragal_dice::chance::Seeded;

use self::targets::{EVENINGS, NEXT_FILE, TARGETS};

const ROOT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../..");

/// How many rule files make one input.
const RULE_FILES: usize = 50;

const NUMBERS: [&str; 16] = [
    "0",
    "0",
    "1",
    "-1",
    "2",
    "100",
    "255",
    "256",
    "0.001",
    "10000",
    "-10000",
    "65535",
    "1000000",
    "-1000000",
    "2147483647",
    "9223372036854775807",
];
const MARKS: &str = "()[]{}\"'=,.:;/*x×+-!%#<>|\\ \t\n\r\u{0}\u{a0}\u{301}ßİ½–—😀dD";

/// The text of each file in a folder of the project and the folders below, with its path.
fn texts(folder: impl AsRef<Path>) -> Vec<(PathBuf, String)> {
    let mut paths: Vec<_> =
        Path::new(ROOT).join(folder).read_dir().into_iter().flatten().map(|it| it.unwrap().path()).collect();
    paths.sort();
    let read = |path: PathBuf| match path.is_dir() {
        true => texts(path),
        false => Vec::from_iter(std::fs::read_to_string(&path).ok().map(|text| (path, text))),
    };
    paths.into_iter().flat_map(read).collect()
}

/// Whatever the packs have between quotes, among which are all their dice and formulas.
fn quoted(is_wanted: fn(&str) -> bool) -> Vec<String> {
    let packs = texts("crates/astragal-rules/packs");
    let quoted = packs.iter().flat_map(|(_, text)| text.split('"').skip(1).step_by(2));
    quoted.filter(|text| text.len() < 100 && is_wanted(text)).map(str::to_owned).collect()
}

/// Each table of each chapter, as a house rule that changes nothing.
fn tables() -> Vec<String> {
    let mut tables = Vec::new();
    for (packs, _) in EVENINGS {
        for (path, text) in packs.split(',').flat_map(|pack| texts(format!("crates/astragal-rules/packs/{pack}"))) {
            let parts = format!("\n{text}").split("\n[").skip(1).map(str::to_owned).collect::<Vec<_>>();
            let parts = parts.iter().filter(|_| !path.parent().unwrap().ends_with("examples"));
            tables.extend(parts.map(|table| format!("# {packs}\n[{table}\n")));
        }
    }
    tables
}

fn good_inputs(kind: &str) -> Vec<String> {
    let examples = |ending: &'static str| {
        texts("examples").into_iter().filter(move |(path, _)| path.to_string_lossy().ends_with(ending))
    };
    match kind {
        "dice" => {
            let rare =
                ["4d6kh3", "1d6!", "2d8r1", "3d6ro2kl1", "d%", "max(1d6,1d4)x2", "ceil(1d8/2)-db", "(1d4)*(1d6)"];
            [
                quoted(|text| text.parse::<astragal_dice::Dice>().is_ok()),
                vec![rare.map(str::to_owned); 30].into_flattened(),
            ]
            .concat()
        }
        "formula" => quoted(|text| text.contains(['*', '/', '+', '('])),
        "action" => {
            let manual: String = texts("docs").into_iter().map(|(_, text)| text).collect();
            let shown = manual.lines().filter_map(|line| line.strip_prefix("$ astragal ")).map(str::to_owned);
            let lines: Vec<_> = EVENINGS.iter().flat_map(|(_, evening)| evening.lines()).collect();
            lines.windows(2).map(|lines| lines.join("\n")).chain(shown).collect()
        }
        "rules" => tables().into_iter().chain(examples("toml").map(|(_, text)| format!("# bronze\n{text}"))).collect(),
        _ => {
            let whole = texts("tests/cli/samples").into_iter().chain(examples("toml")).map(|(_, text)| text);
            whole.flat_map(|text| text.split("\n\n\n").map(str::to_owned).collect::<Vec<_>>()).collect()
        }
    }
}

struct Spoiler(Seeded);

impl Spoiler {
    fn below(&mut self, count: usize) -> usize {
        self.0.face(count.max(1) as u32) as usize - 1
    }

    /// Splits a text into numbers, words and single marks.
    fn tokens(text: &str) -> Vec<String> {
        let together =
            |a: &char, b: &char| (a.is_ascii_digit() && b.is_ascii_digit()) || (a.is_alphabetic() && b.is_alphabetic());
        text.chars().collect::<Vec<_>>().chunk_by(together).map(String::from_iter).collect()
    }

    /// Most changes are to numbers, since those get furthest.
    fn spoil(&mut self, good: &[String]) -> String {
        let [mut tokens, donor] = [(); 2].map(|()| Self::tokens(&good[self.below(good.len())]));
        let only_numbers = self.below(2) == 0;
        for _ in 0..=self.below(3) + if only_numbers { self.below(tokens.len() / 20) } else { 0 } {
            let numbers: Vec<_> = (0..tokens.len()).filter(|at| tokens[*at].starts_with(char::is_numeric)).collect();
            let (at, from) = (self.below(tokens.len()), self.below(donor.len()));
            let end = (at + 1 + self.below(4)).min(tokens.len());
            match if only_numbers { 0 } else { self.below(6) } {
                0 | 1 if !numbers.is_empty() => {
                    tokens[numbers[self.below(numbers.len())]] = NUMBERS[self.below(NUMBERS.len())].to_owned();
                }
                2 => drop(tokens.drain(at..end)),
                3 => tokens.insert(at, tokens[at..end].concat().repeat(1 << self.below(7))),
                4 => tokens.insert(at, MARKS.chars().cycle().nth(self.below(MARKS.len())).unwrap().into()),
                _ => drop(tokens.splice(at..end, donor[from..].iter().take(1 + self.below(6)).cloned())),
            }
        }
        tokens.concat()
    }
}

/// Tries `count` inputs, or as many as fit the time that the environment gives. Those that fail are kept in files.
fn fuzz(kind: &str, count: usize) {
    let (_, target) = TARGETS.into_iter().find(|(name, _)| *name == kind).unwrap();
    let found = texts("crates/astragal-campaign/tests/fuzz/found");
    for (_, text) in found.iter().filter(|(path, _)| path.file_name().unwrap().to_string_lossy().starts_with(kind)) {
        target(text);
    }

    let time = std::env::var("ASTRAGAL_FUZZ_SECONDS").ok().map(|it| Duration::from_secs(it.parse().unwrap()));
    let seed = time.map_or(0, |time| RandomState::new().hash_one(time));
    let (good, mut spoiler, began) = (good_inputs(kind), Spoiler(Seeded::new(seed, 0)), Instant::now());
    let (mut tried, mut accepted, mut failures) = (0, 0, Vec::new());
    while time.map_or(tried < count, |time| began.elapsed() < time) && failures.len() < 50 {
        let files = (0..if kind == "rules" { RULE_FILES } else { 1 }).map(|_| spoiler.spoil(&good));
        let (input, start) = (files.collect::<Vec<_>>().join(NEXT_FILE), Instant::now());
        tried += 1;
        let has_panicked = std::panic::catch_unwind(|| target(&input)).map(|it| accepted += usize::from(it)).is_err();
        if has_panicked || (time.is_some() && start.elapsed() > Duration::from_secs(20)) {
            let path = format!("{}/{kind}-{seed}-{tried}", env!("CARGO_TARGET_TMPDIR"));
            std::fs::write(&path, input).unwrap();
            println!("{path} {}", if has_panicked { "caused that panic" } else { "is slow" });
            failures.push(path);
        }
    }
    println!("{kind}: {tried} inputs in {:.0?}, of which {accepted} were accepted", began.elapsed());
    assert!(accepted > 0, "the good inputs are out of date");
    assert!(failures.is_empty(), "once these are mended, keep them in tests/fuzz/found: {failures:?}");
}

#[test]
fn dice() {
    fuzz("dice", 5000);
}

#[test]
fn formulas() {
    fuzz("formula", 5000);
}

#[test]
fn actions() {
    fuzz("action", 200);
}

#[test]
fn rule_files() {
    fuzz("rules", 2);
}

#[test]
fn stat_blocks_and_other_files() {
    fuzz("block", 100);
}
