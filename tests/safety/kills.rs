//! The binary is killed as it works. What it answered is kept, and nothing is kept by halves.

use std::hash::{BuildHasher, RandomState};
use std::io::{BufRead, BufReader, Read, Write};
use std::path::Path;
use std::process::Stdio;
use std::time::{Duration, Instant, SystemTime};

use astragal_campaign::plan::Door;
use astragal_campaign::{Campaign, usual_layers};
use astragal_rules::Result;
use serde_json::{Value, json};

use crate::{Folder, HILLS};

const PLAN: &str = "add wolf --count 4\npay Dunn 1L --to Orsa\nwait 2h\nremove Wolf*";

/// None is ever refused, in whatever order they come after one of the first.
const LINES: [&str; 6] =
    ["pay Orsa 1L --to Dunn", "check Orsa CONx5", "run it.plan", "wait 1d", "undo", "earn Dunn 2L"];

struct Plan;

impl Door for Plan {
    fn read(&self, _: &Path) -> Result<String> {
        Ok(PLAN.to_owned())
    }

    fn ask(&mut self, _: &str) -> Result<String> {
        unreachable!("no line asks")
    }
}

/// A campaign's file, and its twin in memory that nothing interrupts.
struct Twins {
    folder: Folder,
    twin: Campaign,
    /// How many lines the twin has played.
    played: usize,
}

impl Twins {
    fn new() -> Self {
        let (folder, mut twin) = (Folder::new(&HILLS), Campaign::create(None, usual_layers().unwrap(), 7).unwrap());
        HILLS[1..].iter().for_each(|line| drop(twin.say(line, &mut Plan).unwrap()));
        folder.write("it.plan", PLAN);
        Self { folder, twin, played: 0 }
    }

    fn line(&self, ahead: usize) -> &'static str {
        LINES[(self.played + ahead) % LINES.len()]
    }

    fn play(&mut self) {
        self.twin.say(self.line(0), &mut Plan).unwrap();
        self.played += 1;
    }

    /// Makes the next action begin a new backup, and rotate the old ones.
    fn age_backups(&self) {
        for entry in self.folder.path("hills.astragal-backups").read_dir().unwrap() {
            let file = std::fs::File::options().write(true).open(entry.unwrap().path()).unwrap();
            file.set_modified(SystemTime::now() - Duration::from_secs(7200)).unwrap();
        }
    }

    /// Checks that the file has the lines that were answered, and of the next one all or nothing.
    fn compare(&mut self, answered: usize) {
        (0..answered).for_each(|_| self.play());
        let file = self.folder.contents("hills.astragal");
        if file["journal"].as_array().unwrap().len() as i64 > self.twin.newest().unwrap() {
            self.play();
        }
        assert!(file == json!(self.twin.say("export campaign", &mut Plan).unwrap()), "after {} lines", self.played);
    }

    /// Checks that every backup opens, and that one more line brings the newest up to date.
    fn compare_backups(&mut self) {
        self.folder.text(self.line(0));
        self.compare(1);
        let backups = self.folder.json("backup")["backups"].take();
        assert!(backups.as_array().unwrap().iter().all(|backup| backup["entry"].is_number()), "{backups}");
        assert!(self.folder.contents(backups[0]["file"].as_str().unwrap()) == self.folder.contents("hills.astragal"));
    }
}

/// `ASTRAGAL_KILLS=1000` makes it longer.
#[test]
fn a_kill_at_a_random_moment_loses_nothing() {
    let kills: usize = std::env::var("ASTRAGAL_KILLS").map_or(40, |kills| kills.parse().unwrap());
    let (mut twins, mut in_commit, mut in_backup) = (Twins::new(), 0, 0);
    for kill in 1..=kills {
        if kill % 3 == 0 {
            twins.age_backups();
        }
        let lines: String = (0..200).map(|ahead| format!("{}\n", twins.line(ahead))).collect();
        let mut command = twins.folder.command("shell --json");
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let (mut input, mut output) = (child.stdin.take().unwrap(), BufReader::new(child.stdout.take().unwrap()));

        // The prompt is timed once it is awake, so that the kills fall among actions on a machine of any speed.
        let mut answer = |line: &str| {
            let began = Instant::now();
            input.write_all(line.as_bytes()).unwrap();
            output.by_ref().lines().find(|line| line.as_ref().unwrap() == "}").unwrap().unwrap();
            began.elapsed()
        };
        let pace = [answer("show\n"), answer("show\n")][1];
        input.write_all(lines.as_bytes()).unwrap();
        std::thread::sleep(pace.mul_f64((RandomState::new().hash_one(kill) % 10_000) as f64 / 1000.0));
        child.kill().and_then(|()| child.wait()).unwrap();

        // A rollback journal gets its first bytes just before the file itself is changed.
        let is_rollback = |entry: std::fs::DirEntry| {
            entry.file_name().to_string_lossy().ends_with("-journal")
                && std::fs::read(entry.path()).unwrap().first().is_some_and(|byte| *byte != 0)
        };
        let is_cut_short = |at: &str| twins.folder.path(at).read_dir().unwrap().flatten().any(is_rollback);
        in_commit += usize::from(is_cut_short("."));
        in_backup += usize::from(is_cut_short("hills.astragal-backups"));
        twins.compare(
            serde_json::Deserializer::from_reader(output).into_iter::<Value>().map_while(|it| it.ok()).count(),
        );
        if kill % 20 == 0 {
            twins.compare_backups();
            twins = Twins::new();
        }
    }
    println!("Of {kills} kills, {in_commit} left a commit cut short, and {in_backup} a backup.");
}

/// The system calls by which a file is changed, on any machine that has them.
const CALLS: [&str; 6] = ["pwrite64", "fsync", "?unlink", "unlinkat", "?rename,?renameat,renameat2", "linkat"];

/// Runs a line again and again, killed at its first call of a kind, then at its second, until it gets through.
fn kill_at_each_step<T>(subject: &mut T, prepare: impl Fn(&mut T) -> (&Folder, &str), check: impl Fn(&mut T, bool)) {
    let mut kills = 0;
    for call in CALLS {
        for step in 1.. {
            let (folder, line) = prepare(subject);
            let strace = format!("strace -o /dev/null -e trace='{call}' -e inject='{call}':signal=KILL:when={step}");
            let output = folder.script(&format!("exec {strace} \"$0\" {line}")).output().unwrap();
            assert!(output.status.code().is_none_or(|code| code == 0), "{}", String::from_utf8_lossy(&output.stderr));
            check(subject, output.status.success());
            if output.status.success() {
                break;
            }
            kills += 1;
        }
    }
    assert!(kills > 0);
    println!("Killed at each of {kills} steps.");
}

const STRACE: &str = "strace -o /dev/null true";

#[test]
fn a_kill_at_each_step_of_a_commit_and_its_backup_loses_nothing() {
    let mut twins = Twins::new();
    if twins.folder.can(STRACE, "kills at each step") {
        fn prepare(twins: &mut Twins) -> (&Folder, &str) {
            twins.age_backups();
            (&twins.folder, twins.line(0))
        }
        kill_at_each_step(&mut twins, prepare, |twins, answered| twins.compare(answered.into()));
        twins.compare_backups();
    }
}

#[test]
fn a_kill_at_each_step_of_a_restore_leaves_one_campaign_and_keeps_the_other() {
    let mut folder = Folder::new(&[&HILLS[..], &["backup now --out early", "wait 1d"]].concat());
    if !folder.can(&format!("{STRACE} && cp hills.astragal late"), "kills at each step") {
        return;
    }
    fn prepare(folder: &mut Folder) -> (&Folder, &str) {
        folder.script("rm -rf hills.*; cp late hills.astragal").status().unwrap();
        (folder, "restore early")
    }
    let [early, late] = ["early", "late"].map(|file| folder.contents(file));
    kill_at_each_step(&mut folder, prepare, |folder, answered| match folder.contents("hills.astragal") {
        found if found == early => assert!(folder.contents("hills.astragal-backups/1-replaced.backup") == late),
        found => assert!(found == late && !answered),
    });
}

#[test]
fn a_kill_at_each_step_of_new_leaves_a_campaign_or_nothing() {
    let mut folder = Folder::new(&[]);
    if !folder.can(STRACE, "kills at each step") {
        return;
    }
    fn prepare(folder: &mut Folder) -> (&Folder, &str) {
        folder.script("rm -rf hills.*").status().unwrap();
        (folder, "new hills")
    }
    kill_at_each_step(&mut folder, prepare, |folder, answered| {
        if answered || folder.path("hills.astragal").exists() {
            folder.json("wait 1h");
        }
    });
}
