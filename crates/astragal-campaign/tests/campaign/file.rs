//! The campaign file.

use astragal_campaign::plan::Shut;
use astragal_campaign::{Campaign, Venue, usual_layers};
use astragal_rules::load::Layer;

use crate::ORSA;
use crate::backups::Hills;

#[test]
fn a_copy_taken_while_it_is_open_is_whole_and_has_the_house_rules() {
    let folder = tempfile::tempdir().unwrap();
    let [path, copy] = ["a", "b"].map(|name| folder.path().join(name));
    let house = Layer::House { file: "gone.toml".to_owned(), text: "fatigue.levels.Winded.add = 4".to_owned() };
    let mut campaign = Campaign::create(Some(&path), [usual_layers().unwrap(), vec![house]].concat(), 1).unwrap();
    for line in [ORSA, "tire Orsa", "wound Orsa 2", "effect Orsa blessed", "travel 3km"] {
        campaign.say(line, &mut Shut).unwrap();
    }
    std::fs::copy(&path, &copy).unwrap();

    let mut copy = Campaign::open(&copy).unwrap();
    assert_eq!(copy.state().unwrap(), campaign.state().unwrap());
    let check = serde_json::json!(copy.say("check Orsa scimitar --dice 74", &mut Shut).unwrap());
    assert_eq!(check["result"], "failure");
}

#[test]
fn two_writers_lose_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("shared");
    let campaign = Campaign::create(Some(&path), usual_layers().unwrap(), 1).unwrap();
    let began = campaign.state().unwrap().world.now;
    std::thread::scope(|scope| {
        for _ in 0..2 {
            scope.spawn(|| {
                let mut campaign = Campaign::open(&path).unwrap();
                (0..10).for_each(|_| drop(campaign.say("wait 1min", &mut Shut).unwrap()));
            });
        }
    });
    assert_eq!(campaign.state().unwrap().world.now - began, 20 * 60);
}

#[test]
fn other_files_are_refused_and_left_alone() {
    let folder = tempfile::tempdir().unwrap();
    let notes = folder.path().join("notes");
    let text = "Not a database, but long enough to be looked at as one. ".repeat(4);
    std::fs::write(&notes, &text).unwrap();
    let refusal = |opened: astragal_rules::Result<Campaign>| opened.err().unwrap().message;
    assert!(refusal(Campaign::open(&notes)).ends_with("this is not a campaign file"));
    assert!(refusal(Campaign::create(Some(&notes), usual_layers().unwrap(), 1)).contains("never overwritten"));
    assert_eq!(std::fs::read_to_string(&notes).unwrap(), text);
}

#[test]
fn a_file_from_a_newer_version_is_refused_and_left_alone() {
    let hills = Hills::new(&[ORSA]);
    let newer = "PRAGMA user_version = 999; PRAGMA journal_mode = WAL";
    rusqlite::Connection::open(&hills.path).unwrap().execute_batch(newer).unwrap();
    let before = std::fs::read(&hills.path).unwrap();
    let refusal = Campaign::open(&hills.path).err().unwrap().message;
    assert!(refusal.contains("a newer Astragal, in format 999; upgrade"), "{refusal}");
    assert_eq!(std::fs::read(&hills.path).unwrap(), before);
}

#[test]
fn a_program_that_holds_the_file_is_waited_for() {
    let mut hills = Hills::new(&[ORSA]);
    let other = rusqlite::Connection::open(&hills.path).unwrap();
    other.execute_batch("BEGIN EXCLUSIVE").unwrap();
    std::thread::scope(|scope| {
        let writer = scope.spawn(|| hills.say("wait 1h"));
        std::thread::sleep(std::time::Duration::from_millis(300));
        assert!(!writer.is_finished());
        drop(other);
        assert_eq!(writer.join().unwrap()["entry"], 2);
    });
}

/// Damage is either reported, with the backup to turn to and the file untouched, or lies where nothing is kept.
fn assert_damage_is_reported(versions: impl Fn(&[u8]) -> Vec<Vec<u8>>) {
    let mut hills = Hills::new(&[ORSA, "wound Orsa 2", "travel 30km", "undo", "earn Orsa 3L", "tire Orsa", "undo"]);
    let (whole, mut reported) = (hills.say("export campaign"), 0);
    for bytes in versions(&std::fs::read(&hills.path).unwrap()) {
        hills.release().unwrap();
        std::fs::write(&hills.path, &bytes).unwrap();
        match hills.try_say("export campaign") {
            Ok(read) => assert!(read == whole, "damage went unnoticed"),
            Err(fault) => {
                let advice = "its latest backup is hills.astragal-backups";
                assert!(fault.message.contains(advice), "{fault}");
                assert!(std::fs::read(&hills.path).unwrap() == bytes, "{fault}");
                reported += 1;
            }
        }
    }
    assert!(reported > 10, "{reported}");
}

#[test]
fn a_file_that_is_cut_short_is_reported() {
    assert_damage_is_reported(|whole| {
        (0..whole.len()).step_by(512).chain([1, 99, whole.len() - 1]).map(|length| whole[..length].to_vec()).collect()
    });
}

/// `ASTRAGAL_FLIP_EVERY=1` tries every byte.
#[test]
fn a_changed_byte_is_reported() {
    let step = crate::setting("ASTRAGAL_FLIP_EVERY").unwrap_or(61) as usize;
    assert_damage_is_reported(|whole| {
        let flipped = |at: usize| [&whole[..at], &[whole[at] ^ (1 << (at % 8))], &whole[at + 1..]].concat();
        // Byte 18 tells SQLite whether it may write, and a file that cannot be written is not a damaged one.
        (0..whole.len()).step_by(step).filter(|at| *at != 18).map(flipped).collect()
    });
}

#[test]
fn a_damaged_state_is_never_played_on() {
    let mut hills = Hills::new(&[ORSA, "wait 1h"]);
    let edit = "UPDATE records SET value = replace(value, 'Orsa', 'Orsb')";
    rusqlite::Connection::open(&hills.path).unwrap().execute_batch(edit).unwrap();
    assert!(hills.campaign().unwrap().undo(1).unwrap_err().message.contains("the file is damaged"));
    assert!(hills.try_say("wait 1h").unwrap_err().message.contains("the file is damaged"));
}
