//! Characters made at random, from files and by prompts.

use std::collections::VecDeque;
use std::path::Path;

use astragal_campaign::Campaign;
use astragal_campaign::plan::Door;
use astragal_dice::chance::Seeded;
use astragal_rules::creation::{self, Choices};
use astragal_rules::load::Layer;
use astragal_rules::{Name, Result, Rules, Sheet, fault};
use serde_json::{Value, json};

const PACKS: [&str; 3] = ["bronze", "heroic", "saga"];

/// Reads the shipped files of choices, and answers each question that has the words of the next line of a script.
#[derive(Default)]
struct Player {
    script: VecDeque<(&'static str, &'static str)>,
    asked: Vec<String>,
}

impl Door for Player {
    fn read(&self, path: &Path) -> Result<String> {
        match path.to_str() {
            Some("slip.toml") => Ok("name = 'Ana'\n[points.career]\nRdie = 5".to_owned()),
            Some("two.plan") => Ok("create --count 100\ncreate --count 100".to_owned()),
            _ => astragal_import::read_text(&Path::new(env!("CARGO_MANIFEST_DIR")).join("../../examples").join(path)),
        }
    }

    fn ask(&mut self, question: &str) -> Result<String> {
        self.asked.push(question.to_owned());
        let is_due = self.script.front().is_some_and(|(words, _)| question.contains(words));
        let answer = is_due.then(|| self.script.pop_front()).flatten().map_or("", |(_, answer)| answer);
        if self.asked.len() < 100 { Ok(answer.to_owned()) } else { Err(fault!("too many questions")) }
    }
}

fn campaign(pack: &str) -> Campaign {
    Campaign::create(None, Layer::list(pack, |_| unreachable!()).unwrap(), 7).unwrap()
}

fn say(campaign: &mut Campaign, line: &str) -> Value {
    json!(campaign.say(line, &mut Player::default()).unwrap_or_else(|fault| panic!("{line}: {fault}")))
}

fn sheets(campaign: &Campaign) -> Vec<Sheet> {
    campaign.state().unwrap().world.members.into_values().map(|member| member.sheet).collect()
}

/// A thousand characters, each from the next of `lines`, with the words that chose them.
fn thousand(pack: &str, lines: &[&'static str], check: impl Fn(&Sheet, &str, &Rules)) {
    let rules = Rules::load(&Layer::list(pack, |_| unreachable!()).unwrap()).unwrap();
    for (seed, line) in (0..1000).zip(lines.iter().cycle()) {
        let mut choices = Choices::default();
        for (key, value) in line.split_whitespace().filter_map(|pair| pair.split_once('=')) {
            choices.write(key, value, &rules).unwrap();
        }
        let rolls = creation::roll(&choices, true, &rules, &mut Seeded::new(seed, 0));
        assert_eq!(
            creation::draft(&choices, &rolls, &rules, &mut Seeded::new(seed, 1)).breaches(),
            [],
            "{line}, {seed}"
        );
        let sheet = creation::create(&choices, &rolls, |_| false, &rules, &mut Seeded::new(seed, 1)).unwrap().sheet;
        assert!(sheet.gear.iter().any(|thing| rules.gear.item(thing.name).damage.is_some()), "{sheet:?}");
        check(&sheet, line, &rules);
    }
}

fn score(sheet: &Sheet, name: &str) -> i32 {
    sheet.characteristics[Name::new(name)]
}

/// What each of the pack's skills on a sheet has over its base, worked out from the sheet alone.
fn raises(sheet: &Sheet, rules: &Rules) -> Vec<(Name, i32)> {
    let scores: Vec<_> = sheet.characteristics.rows().copied().collect();
    let raise = |(skill, percent): (Name, &i32)| {
        let row = rules.characters.skills.get(Name::new(skill.as_str().split(" (").next()?))?;
        let formulas = row.category.iter().map(|category| &rules.characters.categories[category.0]).chain([&row.base]);
        Some((skill, percent - formulas.map(|it| it.exact(&[], |at| scores[at]).round() as i32).sum::<i32>()))
    };
    sheet.skills.iter().filter_map(raise).collect()
}

fn sum(raises: &[(Name, i32)]) -> i32 {
    raises.iter().map(|(_, points)| points).sum()
}

fn spells(sheet: &Sheet, kind: &str, rules: &Rules) -> i32 {
    sheet.magic.of_kind(Name::new(kind), &rules.magic)
}

#[test]
fn a_thousand_bronze_characters_are_legal() {
    thousand("bronze", &["", "", "", "method=dice", "age=older"], |sheet, _, rules| {
        let (years, raises) = (sheet.age.unwrap() - 15, raises(sheet, rules));
        // A skill that its category takes below 0 is written as 0, and so seems to have more.
        if sheet.skills.rows().all(|percent| *percent > 0) {
            assert_eq!(sum(&raises), 30 * years, "{sheet:?}");
            assert!(raises.iter().all(|(_, points)| *points <= 5 * years), "{sheet:?}");
        }
        assert_eq!(spells(sheet, "spirit", rules), 1 + years / 5);
        assert!(sheet.characteristics.rows().all(|score| (3..=18).contains(score)));
        assert!(score(sheet, "SIZ") >= 8 && score(sheet, "INT") >= 8);
    });
}

#[test]
fn a_thousand_heroic_characters_are_legal() {
    let lines = ["", "", "", "", "age=older", "calling=wizard", "calling=acolyte", "calling=shaman", "method=dice"];
    let thirteens = "method=dice STR=13 CON=13 SIZ=13 INT=13 POW=13 DEX=13 APP=13";
    let lines = lines
        .map(|line| if line.contains("acolyte") || line.contains("shaman") { [line, ""] } else { [line, thirteens] });
    thousand("heroic", lines.as_flattened(), |sheet, line, rules| {
        let steps = (sheet.age.unwrap() - 20).max(0) / 5;
        let calling = sheet.notes.trim_end_matches('.').rsplit(", ").next().unwrap();
        let (spirit, divine, least, most) = match calling {
            "layman" => (10, 1000, 0, 50),
            "initiate" => (10, 20, 0, 100),
            "acolyte" | "shaman" => (5, 10, 200, 200),
            "sorcerer" => (1000, 1000, 0, 100),
            _ => (1000, 1000, 200, 200),
        };
        let [int, pow, dex] = ["INT", "POW", "DEX"].map(|name| score(sheet, name));
        let lore = |(name, percent): (Name, &i32)| match name.as_str() {
            "Ceremony" | "Multispell" => 10 + percent - int - dex,
            "Range" => 10 + percent - pow - dex,
            "Duration" => 10 + percent - int - pow,
            _ if sheet.magic.learnt(name) > 0 && spells(sheet, "sorcery", rules) > 0 => 10 + percent - int - pow - dex,
            _ => 0,
        };
        let fetch: i32 = sheet.magic.charms.rows().map(|charm| charm.points).sum();
        let seen = spirit * spells(sheet, "spirit", rules)
            + divine * spells(sheet, "divine", rules)
            + 5 * fetch
            + sheet.skills.iter().map(lore).sum::<i32>();
        let personality = if sheet.notes.starts_with("Educated") { 240 } else { 260 };
        let magic = 400 + 20 * steps + personality - sum(&raises(sheet, rules));
        assert!((least..=most).contains(&magic), "{sheet:?}");
        // The rest went on POW, which shows only where the score that they began with is known.
        let on_pow = magic - seen;
        assert!(on_pow == 0 || (spirit == 5 && on_pow > 0 && on_pow % 10 == 0 && pow <= 18), "{sheet:?}");
        if line == thirteens {
            assert_eq!(sheet.characteristics.rows().sum::<i32>(), 91 - steps + on_pow / 10);
            assert_eq!(score(sheet, "SIZ"), 13);
        }
        assert!(raises(sheet, rules).iter().filter(|(_, points)| *points != 20).count() <= 8);
        match calling {
            "acolyte" => assert!(sheet.age > Some(25) && spells(sheet, "divine", rules) >= 10),
            "shaman" => assert!(fetch > 0),
            "wizard" => assert!(int >= 16 && pow >= 16),
            _ => {}
        }
    });
}

#[test]
fn a_thousand_saga_characters_are_legal() {
    let lines = [
        "",
        "",
        "",
        "",
        "method=points",
        "quick=true",
        "age=young",
        "age=middle",
        "age=senior",
        "age=old",
        "level=pulp method=points advantages=swift,lucky",
        "level=paragon advantages=swift,lucky,tough",
        "species=dwarf",
        "species=gnome method=generous",
        "calling=magician",
        "calling=magician quick=true",
    ];
    thousand("saga", &lines, |sheet, line, rules| {
        let raises = raises(sheet, rules);
        let bonus = 100 + 50 * [17, 28, 44, 65].iter().filter(|from| sheet.age >= Some(**from)).count() as i32;
        let level = [("pulp", 50), ("paragon", 100)].iter().find(|it| line.contains(it.0)).map_or(0, |it| it.1);
        let trades = raises.iter().map(|(skill, _)| Name::new(skill.as_str().split(" (").next().unwrap()));
        let trades = trades.filter(|skill| rules.characters.skills[*skill].professional).count();
        if line.contains("quick") {
            assert_eq!((sum(&raises), raises.len(), trades), (350, 15, 6), "{sheet:?}");
            assert!(raises.iter().all(|(skill, _)| sheet.skills[*skill] <= 80));
        } else {
            assert_eq!(sum(&raises), 200 + bonus + level, "{sheet:?}");
            assert!(trades <= 6 && raises.iter().all(|(_, points)| (0..=30 + bonus / 10).contains(points)));
        }
        if line.contains("points") {
            assert_eq!(sheet.characteristics.rows().sum::<i32>(), 80 + level / 5);
        }
        assert_eq!(sheet.skills.len() - raises.len(), 3, "three passions");
        let due = if sheet.skills.spelt("Magic").is_some() { 2..=5 } else { 0..=0 };
        assert!(due.contains(&spells(sheet, "folk", rules)), "{sheet:?}");
    });
}

#[test]
fn the_shipped_choices_leave_nothing_to_chance() {
    // 27 + 45, 15 + 20 + 80, and 5 + 10 + 50.
    for (pack, name, skill, percent) in [
        ("saga", "Tavra", "Combat Style (Steppe Rider)", 72),
        ("heroic", "Brannoc", "Sword", 115),
        ("bronze", "Ketta", "Short Spear", 65),
    ] {
        let mut campaign = campaign(pack);
        let made = say(&mut campaign, &format!("create --from choices/{pack}.toml"));
        assert!(!made["text"].to_string().contains("at random"), "{made}");
        assert_eq!(say(&mut campaign, &format!("show {name}"))["skills"][skill], percent);
    }
}

#[test]
fn a_slip_in_a_file_has_its_line_and_a_cure() {
    let fault = campaign("saga").say("create --from slip.toml", &mut Player::default()).unwrap_err();
    assert_eq!(fault.to_string(), "slip.toml:3: no skill is called \"Rdie\"; did you mean \"Ride\"?");
}

#[test]
fn the_same_seed_and_entry_make_the_same_characters_and_no_name_comes_twice() {
    let [mut one, mut other] = ["saga"; 2].map(campaign);
    for campaign in [&mut one, &mut other] {
        say(campaign, "run two.plan");
    }
    assert_eq!((sheets(&one).len(), sheets(&one)), (200, sheets(&other)));
    assert_ne!(sheets(&one)[0].characteristics, sheets(&one)[100].characteristics);
}

#[test]
fn every_species_can_be_added_and_shown() {
    for mut campaign in PACKS.map(campaign) {
        for species in campaign.rules().characters.species.names().collect::<Vec<_>>() {
            say(&mut campaign, &format!("add \"{species}\" --count 20"));
            let all = say(&mut campaign, &format!("show \"{species}*\""));
            assert!(all["characters"].as_array().unwrap().iter().all(|it| it["status"] == "up"), "{species}");
        }
    }
}

#[test]
fn prompts_that_go_unanswered_still_make_someone() {
    for mut campaign in PACKS.map(campaign) {
        for seed in 0..30 {
            say(&mut campaign, &format!("create --guided --seed {seed}"));
        }
    }
}

#[test]
fn a_prompt_says_what_is_wrong_and_asks_again() {
    let script = [
        ("Name", "Ana"),
        ("Which method", "points"),
        ("Which culture", "nomadik"),
        ("did you mean \"Nomadic\"", "nomadic"),
        ("Which career", "hunter"),
        ("Age", "20"),
        ("Spend 80", "STR 13, CON 12, SIZ 14, DEX 14, INT 11, POW 9, CHA 8"),
        ("add up to 81", "STR 13, CON 12, SIZ 14, DEX 14, INT 11, POW 9, CHA 7"),
        ("The culture pool", "Track 20"),
        ("at most 15", "waive cap"),
        ("Waived", "Track=20, Combat Style (Horse Thief)"),
        ("The career pool", "Track 10"),
        ("The bonus pool", "Track 5"),
        ("passions", "Love (old mother) person"),
        ("Gear", "sabre, 2 water"),
    ];
    let (mut campaign, mut player) = (campaign("saga"), Player { script: script.into(), asked: Vec::new() });
    campaign.say("create --guided", &mut player).unwrap();
    assert!(player.script.is_empty(), "{:#?}", player.asked);
    let ana = say(&mut campaign, "show Ana");
    assert_eq!([&ana["skills"]["Track"], &ana["skills"]["Love (old mother)"], &ana["gear"]["water"]], [58, 56, 2]);
}
