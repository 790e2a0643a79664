//! Each limit, tried just past it with little memory and time to spare.

use crate::folder::ROOT;
use crate::{Folder, HILLS};

/// Two gibibytes of address space, and twenty seconds of processor time.
const CAPS: &str = "ulimit -v 2097152 2>/dev/null; ulimit -t 20";

/// Checks that a line is refused with the limit, which the manual gives too, and that nothing has changed.
fn assert_refused(folder: &Folder, line: &str, limit: &str) {
    let before = std::fs::read(folder.path("hills.astragal")).unwrap();
    let output = folder.script(&format!("{CAPS}; exec \"$0\" {line}")).output().unwrap();
    let error = String::from_utf8_lossy(&output.stderr).replace(',', "");
    assert!(matches!(output.status.code(), Some(1 | 2)) && error.contains(limit), "{line:.80}: {error:.400}");
    assert!(std::fs::read(folder.path("hills.astragal")).unwrap() == before, "{line:.80}");

    let manual = std::fs::read_to_string(format!("{ROOT}/docs/safety.md")).unwrap().replace(',', "");
    let figure = limit.split(' ').find(|word| word.parse::<u64>().is_ok()).unwrap();
    assert!(manual.split_whitespace().any(|word| word.trim_end_matches(';') == figure), "the manual lacks {limit}");
}

fn rows(count: usize, row: impl Fn(usize) -> String) -> String {
    (0..count).map(row).collect()
}

#[test]
fn dice() {
    let folder = Folder::new(&HILLS);
    for (dice, limit) in [
        ("10001d6".to_owned(), "at most 10000"),
        ("1d1000001".to_owned(), "at most 1000000"),
        ("1001d6kh3".to_owned(), "at most 1000"),
        ("1000000000000001".to_owned(), "within 1000000000000000"),
        ("1d6+".repeat(500) + "1", "at most 500"),
        ("(".repeat(65) + "1d6" + &")".repeat(65), "at most 64 levels"),
        ("1d6".to_owned() + &" ".repeat(32_764) + "+1", "at most 32768 bytes"),
    ] {
        assert_refused(&folder, &format!("roll '{dice}'"), limit);
    }
}

#[test]
fn amounts_and_counts() {
    let folder = Folder::new(&HILLS);
    for (line, limit) in [
        ("wait 200y 1s", "200 years"),
        ("travel 100001km", "100000 km"),
        ("fight Orsa vs Dunn --range 10001m", "10000 m"),
        ("round 10001", "to 10000"),
        ("poison Orsa snake --pot 10001", "to 10000"),
        ("cast Orsa heal --points 1001", "to 1000"),
        ("set Orsa hp 1000001", "to 1000000"),
        ("carry Orsa 1000001 rope", "1000000"),
        ("earn Orsa 1000000000001 B", "limit of 20000000000 L"),
        ("add wolf --count 1001", "1000"),
        (&format!("set Orsa name {}", "o".repeat(101)), "100 characters"),
        ("date Fire 1 100001", "to 100000"),
        ("tire Orsa --roll --ask < /dev/zero", "1000 bytes"),
        ("shell < /dev/zero", "256 KiB"),
        ("remind $(yes tide | head -n 53000) --in 1h", "256 KiB"),
        ("odds wait 1h --trials 1000000001", "1000000000"),
        ("odds wait 1h --vary Orsa.CON=1..201:1", "200 values"),
    ] {
        assert_refused(&folder, line, limit);
    }
}

#[test]
fn crowds() {
    let folder = Folder::new(&[&HILLS[..], &["add Rat hp=2 --count 250"]].concat());
    assert_refused(&folder, "fight Orsa vs 'Rat*'", "250 fighters");
    folder.write("rats.txt", rows(11, |at| format!("Rat {at}\nSTR 3 CON 3 SIZ 3 INT 3 POW 3 DEX 3\n\n")));
    assert_refused(&folder, "add rats.txt --count 910", "at once is 10000");
    folder.write("rats.txt", rows(10, |at| format!("Rat {at}\nSTR 3 CON 3 SIZ 3 INT 3 POW 3 DEX 3\n\n")));
    assert_refused(&folder, "add rats.txt --count 975", "10000 characters");
}

#[test]
fn things_falling_due() {
    let folder = Folder::new(&HILLS);
    folder.write("often.toml", "[hooks.Tick]\non = 'rest'\nevery = '1min'\nthen.fatigue = -1");
    folder.json("rules use often.toml");
    assert_refused(&folder, "rest 1y --who Orsa", "500000 things");
}

#[test]
fn plans_and_amendments() {
    let folder = Folder::new(&HILLS);
    folder.write("long.plan", "wait 1h\n".repeat(10_001));
    assert_refused(&folder, "run long.plan", "10000 actions");
    (1..=8).for_each(|depth| folder.write(&format!("{depth}.plan"), format!("run {}.plan", depth + 1)));
    folder.write("9.plan", "wait 1h");
    assert_refused(&folder, "run 1.plan", "8 deep");
    folder.json("run 2.plan");
    folder.write("many.plan", "roll 1d6\n".repeat(1000));
    folder.json("run many.plan");
    assert_refused(&folder, "amend 3 wait 2h", "1000 entries");
}

#[test]
fn files() {
    let folder = Folder::new(&HILLS);
    let block = "Rat\nSTR 3 CON 3 SIZ 3 INT 3 POW 3 DEX 3\nHit Points 3\n\n";
    for (command, file, text, limit) in [
        ("add", "big.toml", " ".repeat((4 << 20) + 1), "4 MiB"),
        ("add", "wordy.toml", format!("name = 'Bard'\nnotes = '{}'", "a".repeat(20_001)), "20000 characters"),
        (
            "add",
            "able.toml",
            "name = 'Sage'\n[skills]\n".to_owned() + &rows(1001, |at| format!("lore{at} = 5\n")),
            "1000 skills",
        ),
        ("add", "many.txt", block.repeat(10_001), "10000 stat blocks"),
        ("add", "long.txt", block.trim_end().to_owned() + &"\nSkills: Hide 5%".repeat(7000), "100000 bytes"),
        ("import", "dear.csv", "Item,Price\n".to_owned() + &rows(5001, |at| format!("ware {at},1 L\n")), "5000 rows"),
        ("rules check", "big.toml", "#".repeat((1 << 20) + 1), "1 MiB"),
        ("rules check", "deep.toml", format!("{} = 1", ["a"; 26].join(".")), "24 tables"),
        ("rules check", "wide.toml", rows(1001, |at| format!("gear.items.thing{at}.enc = 1\n")), "1000 rows"),
        ("rules check", "high.toml", "fatigue.levels.Winded.add = 1000001".to_owned(), "limit of 1000000"),
        (
            "rules check",
            "hooks.toml",
            rows(33, |at| format!("hooks.h{at} = {{ on = 'roll', then.fatigue = 1 }}\n")),
            "32 rows",
        ),
    ] {
        folder.write(file, text);
        assert_refused(&folder, &format!("{command} {file}"), limit);
    }
    assert_refused(&folder, "add - < /dev/zero", "4 MiB");
    std::fs::File::create(folder.path("vast.json")).unwrap().set_len((512 << 20) + 1).unwrap();
    assert_refused(&folder, "new other --from vast.json", "512 MiB");
}
