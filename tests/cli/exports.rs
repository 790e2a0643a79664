//! What goes out comes back the same.

use serde_json::Value;

use crate::blocks::{has, preview};
use crate::folder::Folder;

const CAST: [&str; 5] = [
    "create Ketta --seed 4",
    "add samples/bestiary.md",
    "add samples/encounter.json",
    "add samples/layouts.txt",
    "add wolf",
];

fn peopled(rules: &str) -> Folder {
    Folder::new(&[&[format!("new here --rules {rules} --seed 2").as_str()], &CAST[..]].concat())
}

#[test]
fn a_character_file_reads_back_identically() {
    for rules in ["bronze", "heroic", "saga"] {
        let folder = peopled(rules);
        for who in ["Ketta", "Lamp", "Barrow", "Dread", "Orlo"] {
            for form in ["toml", "json"] {
                folder.json(&format!("export {who} --out {who}.{form}"));
            }
            let (shown, file) = (folder.json(&format!("show {who}")), folder.read(&format!("{who}.toml")));
            for form in ["toml", "json"] {
                folder.json(&format!("remove {who}"));
                folder.json(&format!("add {who}.{form}"));
                assert_eq!(folder.json(&format!("show {who}")), shown, "{rules}");
                assert_eq!(folder.text(&format!("export {who}")), file);
            }
        }
        assert!(folder.error("export Ketta --out Ketta.toml").contains("never overwritten"));
    }
}

#[test]
fn a_character_file_may_give_figures_by_location() {
    let folder = Folder::new(&["new here"]);
    folder.write("a.toml", "name = 'Ox'\narmour = 1\n[locations]\nhead = { hp = 9, armor = 4 }");
    folder.json("add a.toml");
    folder.json("set Ox armour.chest 6");
    has(&folder.json("show Ox"), "locations/head/max_hp 9; locations/chest/armour 6; locations/abdomen/armour 1");
    folder.write("a.toml", "name = 'Orb'\n[locations]\neye = { part = 'head', roll = [1, 19] }");
    assert!(folder.error("add a.toml").contains("a roll of 20"));
}

#[test]
fn stat_blocks_and_rosters_read_back_with_the_same_figures() {
    for rules in ["bronze", "heroic", "saga"] {
        let folder = peopled(rules);
        let shown = folder.json("show \"*\"")["characters"].take();
        for file in ["all.txt", "all.csv", "all.json"] {
            folder.json(&format!("export \"*\" --out {file}"));
            let read = preview(&folder, rules, file);
            for old in shown.as_array().unwrap() {
                let new = &read[old["name"].as_str().unwrap()];
                let sorted = |list: &Value| {
                    let weapon = |it: &Value| format!("{} {}", it["name"], it["damage"]).to_lowercase();
                    let mut all: Vec<_> = list.as_array().unwrap().iter().map(weapon).collect();
                    all.sort();
                    all
                };
                for key in ["species", "npc", "characteristics", "max_hp", "damage_bonus", "locations", "money"] {
                    assert_eq!(new[key], old[key], "{rules}, {file}: {key} of {}", old["name"]);
                }
                for (skill, percent) in old["skills"].as_object().unwrap() {
                    assert_eq!(new["skills"][skill], *percent, "{rules}, {file}: {skill} of {}", old["name"]);
                }
                // A block prints a beast's own teeth too.
                if old["name"] != "Wolf" {
                    assert_eq!(sorted(&new["weapons"]), sorted(&old["weapons"]), "{rules}, {file}: {}", old["name"]);
                }
            }
        }
    }
}

#[test]
fn a_cell_that_begins_like_a_formula_stays_text() {
    let folder = Folder::new(&["new here", "add samples/roster.csv"]);
    assert!(folder.text("export Öda --as csv").trim_end().ends_with(",'=1+1"));
}

#[test]
fn a_restored_campaign_has_the_same_past_and_future() {
    let folder = Folder::new(&["new old --seed 5", "run examples/storm-hills/ambush.plan", "wait 1h", "undo"]);
    folder.json("export campaign --out all.json");
    folder.json("new fresh --from all.json");
    assert_eq!(folder.text("export -c fresh"), folder.read("all.json"));
    for line in ["log --all", "redo", "travel 30km", "undo 4", "show Arlia"] {
        assert_eq!(folder.json(&format!("{line} -c fresh")), folder.json(&format!("{line} -c old")), "{line}");
    }

    folder.write("bad.json", folder.read("all.json").replace("\"human\"", "\"merfolk\""));
    assert!(folder.error("new third --from bad.json").contains("no species \"merfolk\""));
    assert!(folder.error("new third --from samples/encounter.json").contains("not what `export campaign` writes"));
    assert!(!folder.0.path().join("third.astragal").exists());
}

#[test]
fn the_journal_is_markdown_of_what_stands() {
    let lines =
        ["new here", "add Orsa CON=9", "add wolf", "wound Orsa 1 --note \"a *secret*\"", "wound Orsa 2", "undo"];
    let folder = Folder::new(&lines);
    let (whole, told) = (folder.text("export journal"), folder.text("export journal --players"));
    assert!(whole.contains("\n## Sea 1 1621\n") && whole.contains("> a \\*secret\\*"), "{whole}");
    assert!(!told.contains("Added"), "{told}");
    assert!(told.contains("- Orsa takes 1") && !told.contains("secret") && !whole.contains("takes 2"), "{told}");
}
