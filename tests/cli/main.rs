//! The binary, run as its users run it.

mod blocks;
mod exports;
mod folder;
mod install;
mod misreads;
mod tables;

use std::path::Path;

use serde_json::Value;

use self::folder::{Folder, ROOT};

/// Whether the lines are as expected, where `...` stands for any number of them.
fn matches(expected: &[&str], found: &[&str]) -> bool {
    match expected {
        [] => found.is_empty(),
        ["...", rest @ ..] => (0..=found.len()).any(|skip| matches(rest, &found[skip..])),
        [line, rest @ ..] => found.first() == Some(line) && matches(rest, &found[1..]),
    }
}

#[test]
fn the_console_examples_in_the_docs_are_true() {
    let pages = Path::new(ROOT).join("docs").read_dir().unwrap().map(|entry| entry.unwrap().path());
    let mut commands = 0;
    for page in pages.chain([Path::new(ROOT).join("README.md")]) {
        let (text, folder) = (std::fs::read_to_string(&page).unwrap().replace("\r\n", "\n"), Folder::new(&[]));
        let blocks = text.split("```console").skip(1).map(|block| block.split("\n```").next().unwrap());
        for example in blocks.flat_map(|block| block.split("\n$ astragal ").skip(1)) {
            let lines: Vec<_> = example.trim_end().lines().collect();
            let output = folder.run(lines[0], "");
            let said = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
            assert!(
                matches(&lines[1..], &said.lines().collect::<Vec<_>>()),
                "{}: {}\n{said}",
                page.display(),
                lines[0]
            );
            commands += 1;
        }
    }
    assert!(commands > 0);
}

#[test]
fn the_ambush_replays_as_its_comments_say() {
    let folder = Folder::new(&["new hills --rules bronze"]);
    let steps = folder.json("run examples/storm-hills/ambush.plan")["steps"].take();
    assert_eq!([4, 5, 6].map(|step| steps[step]["result"].as_str().unwrap()), ["special", "critical", "fumble"]);
    // Each line is an entry of its own, so undo walks back through the classes.
    for class in ["Normal", "Winded", "Weary", "Weary", "Winded", "Winded", "Winded", "Winded", "Normal"] {
        assert_eq!(folder.json("show Arlia")["fatigue"], class);
        folder.json("undo");
    }
}

#[test]
fn each_story_goes_from_creation_to_improvement() {
    for (rules, story, who, skill, gain) in [
        ("bronze", "wolf-winter", "Ketta", "First Aid", 4),
        ("heroic", "toll-ford", "Sella", "Physik", 4),
        ("saga", "goblin-well", "Tavra", "Evade", 3),
    ] {
        let folder = Folder::new(&[&format!("new here --rules {rules} --seed 7")]);
        let played = folder.json(&format!("run examples/{story}/story.plan"));
        assert!(played.to_string().contains("The first side wins"), "{story}");
        // Each line is an entry of its own, so undo gives the sheet after each, back to the one that made it.
        let mut sheets = Vec::new();
        while folder.run(&format!("show {who}"), "").status.success() {
            sheets.push(folder.json(&format!("show {who}")));
            folder.json("undo");
        }
        let (last, first) = (&sheets[0], &sheets[sheets.len() - 1]);
        let unhurt = |sheet: &Value| sheet["hp"] == first["hp"] && sheet["locations"] == first["locations"];
        assert!(sheets.iter().any(|sheet| !unhurt(sheet)), "{story}: {who} is never wounded");
        assert!(unhurt(last), "{story}: {last}");
        let score = |sheet: &Value| sheet["skills"][skill].as_i64().unwrap();
        assert_eq!(score(last), score(first) + gain, "{story}");
    }
}

#[test]
fn flags_may_stand_anywhere() {
    let folder = Folder::new(&["new hills", "add examples/storm-hills/arlia.toml"]);
    for line in [
        "odds travel 12km --terrain difficult --method exact",
        "--method exact --terrain difficult odds travel 12 km",
        "odds --terrain=difficult -c hills travel 12km",
    ] {
        let weary = folder.json(line)["characters"]["Arlia"]["fatigue"]["Weary"].as_f64().unwrap();
        assert!((weary - 0.48 * 0.51).abs() < 1e-12, "{line}");
    }
}

#[test]
fn the_campaign_is_the_flag_then_the_environment_then_the_only_one_here() {
    let folder = Folder::new(&[]);
    assert!(folder.error("wait 1h").contains("astragal new"));
    assert_eq!(folder.json("roll 2d1+3")["result"], 5);
    for line in ["new a", "add Orsa hp=9", "new b"] {
        folder.json(line);
    }
    assert!(folder.error("show").contains("a.astragal or b.astragal"));
    assert!(folder.error("new a").contains("never overwritten"));
    let finds_orsa =
        |line, file| folder.command(line).env("ASTRAGAL_CAMPAIGN", file).output().unwrap().status.success();
    assert!(finds_orsa("show Orsa", "a.astragal") && !finds_orsa("show Orsa -c b.astragal", "a.astragal"));
}

#[test]
fn a_character_file_reads_the_same_however_it_was_saved() {
    let text = "Name = 'Åsa'\r\nHP = '11'\r\ngear = ['Light-Scale', '3 torches']\r\n[Skills]\r\nscimitar = '77%'\r\n";
    let utf16: Vec<_> = format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [text.as_bytes().to_vec(), format!("\u{feff}{text}").into_bytes(), utf16] {
        let folder = Folder::new(&["new here"]);
        std::fs::write(folder.0.path().join("asa.toml"), bytes).unwrap();
        folder.json("add asa.toml");
        let sheet = folder.json("show åsa");
        assert!(sheet["skills"]["Scimitar"] == 77 && sheet["max_hp"] == 11 && sheet["enc"] == 16.5, "{sheet}");
    }
}

#[test]
fn a_fault_in_a_character_file_has_its_line_and_a_cure() {
    let folder = Folder::new(&["new here"]);
    for (text, expected) in [
        (&b"name = 'A'\n\nmony = '3 L'"[..], "a.toml:3: no key is called \"mony\"; did you mean \"money\"?"),
        (b"name = 'A'\n[characteristics]\nSTR = 'high'", "a.toml:3: \"high\" should be a whole number"),
        (b"name = 'A'\ngear = [\n'simitar']", "a.toml:3: no item is called \"simitar\"; did you mean \"scimitar\"?"),
        (b"name = 'A'\n[skills]\nDodge = 40\nhp = 11", "a.toml:4: \"hp\" is under [skills]"),
        (b"hp = 9", "a character needs a name"),
        (b"name = '\xc5sa'", "save it as UTF-8"),
    ] {
        std::fs::write(folder.0.path().join("a.toml"), text).unwrap();
        let error = folder.error("add a.toml");
        assert!(error.contains(expected), "{error}");
    }
}

#[test]
fn the_prompt_takes_lines_and_asked_dice_from_a_pipe() {
    let folder = Folder::new(&["new here"]);
    let output = folder.run("shell", "add Orsa CON=10\nchek Orsa\ntire Orsa --roll --ask\n99\nexit\nremove Orsa\n");
    assert!(!output.status.success() && String::from_utf8_lossy(&output.stderr).contains("check"));
    assert_eq!(folder.json("show Orsa")["fatigue"], "Winded");
}
