//! Stat blocks and encounters. Every expected figure is one that the sample prints.

use serde_json::{Value, json};

use crate::folder::Folder;

const CORES: [&str; 3] = ["bronze", "heroic", "saga"];

/// What a file would add: each sheet by its name, and under `said`, the remarks as one text.
pub fn preview(folder: &Folder, rules: &str, what: &str) -> Value {
    let mut read = folder.json(&format!("--rules {rules} add --preview {what}"));
    let named = |sheet: &Value| (sheet["name"].as_str().unwrap().to_owned(), sheet.clone());
    let mut sheets: Value = read["characters"].as_array().unwrap().iter().map(named).collect();
    sheets["said"] = read["text"].take().to_string().replace('\\', "").into();
    sheets
}

pub fn pasted(rules: &str, text: &str) -> Value {
    let folder = Folder::new(&[]);
    folder.write("foes.txt", text);
    preview(&folder, rules, "foes.txt")
}

/// Checks each `path value` in a list with semicolons. A path has slashes, and leads down from a sheet.
#[track_caller]
pub fn has(sheet: &Value, expected: &str) {
    for fact in expected.split("; ") {
        let (path, value) = fact.rsplit_once(' ').unwrap();
        let found = sheet.pointer(&format!("/{path}")).map_or("none".to_owned(), |it| it.to_string().replace('"', ""));
        assert_eq!(found, value, "{path} of {sheet}");
    }
}

#[track_caller]
pub fn says(words: &Value, expected: &str) {
    assert!(words.as_str().unwrap().contains(expected), "{words}");
}

#[test]
fn blocks_in_many_layouts_give_their_printed_figures() {
    let read = preview(&Folder::new(&[]), "bronze", "samples/layouts.txt --average");
    for (name, facts) in [
        ("Hesk One-Ear", "characteristics/APP 8; max_hp 12; attributes/movement/most 8; locations/head/armour 4"),
        ("Hesk One-Ear", "skills/Broadsword 55; weapons/0/damage 1d8+1; skills/Hide in Cover 30"),
        ("Orlo the Sergeant", "characteristics/DEX 13; locations/chest/armour 7; locations/right leg/max_hp 5"),
        ("Orlo the Sergeant", "skills/Bastard Sword 72; weapons/1/damage 1d6; skills/Dodge 12"),
        ("Ysolde of the Reeds", "skills/Fast Talk 35; skills/Trident 65; skills/Water none; locations/head/armour 1"),
        ("Cave Scuttler", "characteristics/INT 9; locations/cephalothorax/max_hp 7; locations/left pincer/armour 6"),
        ("Cave Scuttler", "weapons/0/damage 1d6; weapons/1 none; damage_bonus +1d2; skills/Dodge 46"),
        ("Captain Irrel", "locations/chest/max_hp 8; locations/left arm/armour 2; weapons/0/damage 1d6+1"),
        ("Hill Centaur", "characteristics/STR 17; characteristics/SIZ 26; max_hp 19; weapons/0/damage 1d10+1"),
        ("Dread Hound", "characteristics/DEX 23; max_hp 13; damage_bonus 0; locations/head/armour 1d6-1"),
        ("Wenna Tallow", "max_hp 10; locations/chest/armour 2; skills/Close Combat 40; weapons/1/damage 1d6"),
        ("Silas Crake", "max_hp 15; skills/Brawl 70; weapons/0/damage 1d3; weapons/1/damage 1d6+2"),
        ("Brisa", "characteristics/DEX 15; max_hp 12; skills/Cutlass 45"),
        ("Corm", "characteristics/STR 16; max_hp 15"),
        ("Pale Watcher (a ghost)", "species spirit; characteristics/STR none; status up; damage_bonus 0"),
        ("Pit Fighter", "characteristics/SIZ 16; max_hp 16; attributes/magic points/most 9; locations/head/armour 3"),
        ("Pit Fighter", "skills/Flail 60; attributes/movement/most 3"),
        // 13 + 11 + 30, and armour that rolls below nothing is none.
        ("Bog Raider", "skills/Hack And Slash 54; locations/right leg/armour 0; locations/head/armour 3"),
    ] {
        has(&read[name], facts);
    }
    says(&read["said"], "+2D6 (horse)");
    says(&read["Silas Crake"]["notes"], "EDU 7");
}

#[test]
fn shorthand_may_put_a_number_first_and_several_people_on_a_line() {
    let read = pasted(
        "bronze",
        "MILLER POW 9 14 HP. Craft 70%, never fights.\n\nDOORMEN, sleepy:\nPOW 7/15, 10/13 HP, Bonus +1D6, ARM 3pts. \
         Med Shield 50%, Club 35%",
    );
    has(&read["MILLER"], "characteristics/POW 9; max_hp 14; characteristics/STR none; weapons/0 none");
    has(&read["DOORMEN 2"], "characteristics/POW 15; max_hp 13; damage_bonus +1d6; locations/chest/armour 3");
    has(&read["DOORMEN 1"], "max_hp 10; weapons/1/name club");
    says(&read["said"], "MILLER: Not understood, and kept as a note: \"never fights\"");
    says(&read["MILLER"]["notes"], "never fights");
}

#[test]
fn a_paste_from_a_pdf_has_leaders_and_wrapped_lines() {
    let read = pasted(
        "bronze",
        "Garrick\nSTR\n15\nSIZ 14\nRight Leg--|01–04--|2/6\nChest......12.....6/7\nDamage Bonus: +1D4\n\
         Weapon % Damage SR Pts\nJavelin 55 1D8+1D2 3\nSkills: Agility: Climb 40%,Swim\n25%. Magic +5%: Summon 10%",
    );
    has(&read["Garrick"], "characteristics/STR 15; locations/right leg/max_hp 6; locations/chest/armour 6");
    has(&read["Garrick"], "weapons/0/damage 1d8; skills/Swim 25; skills/Summon 10; skills/Magic none; notes ");
}

#[test]
fn the_damage_bonus_counts_once_under_every_core() {
    // A bonus that is printed in the damage, one that is only named, and one that is left to be added.
    for damage in ["1D1+2D1", "1D1+db", "1D1"] {
        for rules in CORES {
            let folder = Folder::new(&[&format!("new here --rules {rules}"), "add Post hp=50 DEX=1"]);
            folder.json(&format!("add \"Ox STR 10 DEX 18 DB +2D1, Maul 80% {damage}\""));
            folder.json("set Post tactics.defence none");
            folder.json("fight Ox vs Post --auto --seed 3");
            let text = folder.text("log --last 1");
            assert!(text.contains("Damage: 1 (1d1) +2 bonus = 3"), "{rules}, {damage}: {text}");
        }
    }
}

#[test]
fn looser_layouts_read_right_or_are_reported() {
    let read = pasted(
        "bronze",
        "Thug: STR 14, SIZ 15, HP 14, Club 40% (1d6+1d4), leather armour (2 points)\n\
         Lookout: STR 9, HP 10, Sword attack 50%, parry 40%, damage 1d8+1 + damage bonus\n\
         Bound demon: STR 20, POW 24\n\n\
         Guard 1  Guard 2  Guard 3\nSTR  12  14  11\nHP  14  11  13\nDamage Bonus none Armor 1D4\nSpear 45% 1d8+1 7",
    );
    has(&read["Thug"], "weapons/0/damage 1d6; locations/head/armour 2");
    has(&read["Lookout"], "characteristics/STR 9; characteristics/POW none; weapons/0/damage 1d8+1; weapons/1 none");
    has(&read["Guard 2"], "characteristics/STR 14; max_hp 11; damage_bonus 0; locations/head/armour 1d4");
    says(&read["said"], "Not understood, and kept as a note: \"Spear 45% 1d8+1 7\"");
}

#[test]
fn markdown_keeps_a_body_that_no_pack_has() {
    let folder = Folder::new(&[]);
    for rules in ["bronze", "saga"] {
        let read = preview(&folder, rules, "samples/bestiary.md");
        assert_eq!(read.as_object().unwrap().len(), 3);
        has(&read["Lamp Eel"], "locations/lure/max_hp 3; locations/body/armour 2; locations/chest none; status up");
        has(&read["Lamp Eel"], "weapons/0/damage 1d6; weapons/1/with_bonus true; skills/Track 44; damage_bonus +1d8");
        says(&read["said"], "head 18-20");
        says(&read["said"], "belong to no stat block");
    }
    let read = preview(&folder, "saga", "samples/bestiary.md");
    has(&read["Lamp Eel"], "attributes/action points/most 4; attributes/initiative/most 14");
    assert_eq!(read["Peat Walker"]["traits"], json!(["formation fighting"]));
}

#[test]
fn an_encounter_brings_its_party_and_their_spirits() {
    let folder = Folder::new(&[]);
    let read = preview(&folder, "saga", "samples/encounter.json");
    let warden = &read["Barrow warden, old 1"];
    has(warden, "locations/chest/max_hp 9; locations/head/armour 2; damage_bonus -1d2; weapons/0/damage 1d6+1");
    has(warden, "attributes/initiative/most 12; attributes/magic points/most 13; skills/Combat Style (Warden) 58");
    says(&warden["notes"], "Will not leave the mound.");
    says(&read["said"], "Grave Light");
    has(&read["Mound wight"], "species spirit; status up; damage_bonus 0; characteristics/SIZ none");

    folder.write("index.json", r#"[{"id": 3, "name": "Imp", "race": "Demon", "rank": 1, "owner": "x", "tags": []}]"#);
    assert!(folder.error("--rules saga add index.json").contains("catalogue"));
}

#[test]
fn printed_figures_decide_a_fight() {
    let folder = Folder::new(&["new here --rules bronze", "add samples/layouts.txt --only Hesk --only Orlo"]);
    says(&folder.json("fight Hesk vs Orlo")["text"][1], "Hesk One-Ear on 7");
    let folder = Folder::new(&["new here --rules saga", "add samples/bestiary.md"]);
    says(&folder.json("wound Lamp 3 --dice 8,1")["text"][0], "to the lure (0 of 3");
}

#[test]
fn every_imported_foe_can_fight_at_once() {
    for rules in CORES {
        let folder = Folder::new(&[&format!("new here --rules {rules} --seed 1"), "add samples/layouts.txt"]);
        for line in
            ["add samples/bestiary.md", "add samples/encounter.json", "add samples/roster.csv", "remove Pale,Mound"]
        {
            folder.json(line);
        }
        let fight =
            "fight Hesk,Orlo,Ysolde,Cave,Captain,Hill,Dread,Wenna,Lamp,Mud vs Silas,Abel,Pit,Bog,Peat,Barrow,Ashe";
        assert!(folder.json(&format!("{fight} --auto"))["result"].is_string());
    }
}

#[test]
fn a_rolled_creature_is_average_alone_and_rolled_in_numbers() {
    let folder = Folder::new(&["new here"]);
    folder.write("mite.txt", "Mite\nSTR 2D6+3 (10)\nCON 3D6 (10 - 11)\nINT 1d8 (3 max)\nListen (CONx5%)");
    has(&preview(&folder, "bronze", "mite.txt")["Mite"], "characteristics/STR 10; skills/Listen 55");
    folder.json("add mite.txt --count 2 --dice 15,4,8,5,18,2");
    has(&folder.json("show Mite 1"), "characteristics/STR 15; characteristics/INT 3; skills/Listen 20");
    has(&folder.json("show Mite 2"), "characteristics/CON 18; characteristics/INT 2");
}

#[test]
fn standard_input_will_do_and_a_preview_adds_nobody() {
    let folder = Folder::new(&["new here", "add --preview samples/roster.csv"]);
    assert!(folder.run("add - npc=false", "Tam STR 9\nHP 8").status.success());
    has(&folder.json("show Tam"), "max_hp 8; npc false");
    assert!(folder.error("show Ashe").contains("no character"));
    folder.write("letter.txt", "Dear Ketta, the ford is up.");
    assert!(folder.error("add letter.txt").contains("has no character in it"));
}

#[test]
fn a_block_reads_the_same_however_it_was_saved() {
    let folder = Folder::new(&[]);
    let (text, clean) = (folder.read("samples/bestiary.md"), preview(&folder, "saga", "samples/bestiary.md"));
    for bytes in crate::tables::savings(&text) {
        folder.write("saved", bytes);
        assert_eq!(preview(&folder, "saga", "./saved")["Lamp Eel"], clean["Lamp Eel"]);
    }
    has(&pasted("bronze", "tam\nstr 9, Con: 12, hit points 8, dodge 30%")["tam"], "max_hp 8; skills/Dodge 30");
}
