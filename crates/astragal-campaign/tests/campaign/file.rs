//! The campaign file.

use astragal_campaign::plan::Shut;
use astragal_campaign::{Campaign, usual_layers};
use astragal_rules::load::Layer;

use crate::ORSA;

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
    let [notes, newer] = ["notes", "newer"].map(|name| folder.path().join(name));
    let text = "Not a database, but long enough to be looked at as one. ".repeat(4);
    std::fs::write(&notes, &text).unwrap();
    let refusal = |opened: astragal_rules::Result<Campaign>| opened.err().unwrap().message;
    assert!(refusal(Campaign::open(&notes)).ends_with("this is not a campaign file"));
    assert!(refusal(Campaign::create(Some(&notes), usual_layers().unwrap(), 1)).contains("never overwritten"));
    assert_eq!(std::fs::read_to_string(&notes).unwrap(), text);

    Campaign::create(Some(&newer), usual_layers().unwrap(), 1).unwrap();
    rusqlite::Connection::open(&newer).unwrap().pragma_update(None, "user_version", 999).unwrap();
    assert!(refusal(Campaign::open(&newer)).contains("newer Astragal"));
}
