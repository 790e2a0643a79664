//! In real browsers.

use crate::ARLIA;
use crate::common::Table;
use crate::common::browser::Browser;

/// The worked example of the fatigue rules: Arlia's Fatigue Roll is CON x4 = 52.
#[test]
fn a_game_master_and_a_player_play_the_ambush() {
    let bandit = "add Bandit npc=true hp=11 \"Short Spear=45\" \"gear=short spear,stiff leather\" --group ambush";
    let table = Table::new("bronze", &[ARLIA, bandit]);
    let Some(master) = Browser::open(&table.link) else { return };
    master.click("nav a", "Players");
    master.click("button", "Invite a player");
    master.sees(".seat a", "Open their seat");
    let player = Browser::open(master.run("return document.querySelector('.seat a').href").as_str().unwrap()).unwrap();
    let rolls = |total| {
        player.sees(".owed h2", "Fatigue Roll");
        let call = player.run("return document.querySelector('.owed').id");
        player.fill(".owed .total", &format!("{total}\n"));
        player.sees(&format!("body:not(:has(#{}))", call.as_str().unwrap()), "");
    };

    master.click("nav a", "Screen");
    master.click("#do option", "difficult");
    master.fill("#do input[required]", "12km");
    master.sees("#do .preview", "Winded 48.48%");
    master.click("#do option", "We roll our own");
    master.click("#do button", "Travel");
    master.sees("#owed", "Sent to their phone");
    rolls(30);
    rolls(41);
    master.sees(".entry", "41, made");

    master.click("button", "Bring on ambush");
    master.sees(".card", "Bandit");
    master.fill("#line", "fight Arlia vs Bandit --ask\n");
    rolls(71);
    master.sees(".card", "Winded (+3)");
    player.sees(".card", "Winded (+3)");
    player.fill("#skills .total", "2");
    player.click("#skills button", "Scimitar");
    player.sees("#notice", "special");
    master.sees(".entry", "= 05");

    player.click("#turn button", "Attack Bandit");
    player.sees("#notice", "Arlia attacks Bandit");
    master.sees(".entry", "Arlia attacks Bandit");
    master.click(".journal button", "Undo");
    master.sees(".entry.undone", "attack Arlia Bandit");
    master.fill("#line", "round 10 --dice 20,80\n");
    player.sees(".card", "Weary");
    master.fill("#line", "peace\n");
    master.sees(".entry b", "peace");

    master.click(".tabs a", "Time");
    master.click(".pills a", "Sleep");
    master.fill("#do-sleep input[required]", "2 parsecs");
    master.click("#do button", "Sleep");
    master.sees("#do .outcome .fault", "parsecs");
    master.fill("#do-sleep input[required]", "3h\n");
    player.sees(".card", "Normal");

    master.click("nav a", "Players");
    master.click("button", "Revoke");
    player.sees(".fault", "no longer good");
    assert!(!player.text("main").contains("Scimitar"));
    assert_eq!([master.errors(), player.errors()].concat(), [""; 0]);
}

#[test]
fn the_sample_opens_and_a_slip_is_amended() {
    let table = Table::serve(|_| None);
    let Some(master) = Browser::open(&table.link) else { return };
    master.click("button", "Open the sample");
    master.click(".entry summary", "wound Ketta");
    master.click(".entry[open] a", "Amend");
    master.sees("#do h2", "Amend entry");
    master.click("#do .ticks label", "Ketta");
    master.click("#do .ticks label", "Dunn");
    master.click("#do button", "Amend");
    master.sees(".entry", "is now: wound Dunn");
    let unhurt = ["Ketta", "Dunn"].map(|name| table.say(&format!("show {name}"))).map(|it| it["hp"] == it["max_hp"]);
    assert_eq!(unhurt, [true, false]);

    // A second press, once it can no longer be a double tap, is a second action.
    for undone in ["amend 12", "wound Ketta"] {
        master.click(".journal button", "Undo");
        master.sees(".entry.undone b", undone);
        master.sees("#notice", undone);
        std::thread::sleep(std::time::Duration::from_millis(500));
    }

    master.fill("#line", "check Ketta tr");
    master.sees("#completions option[value^='check Ketta'][value*=Track]", "");
    assert_eq!(master.errors(), [""; 0]);
}
