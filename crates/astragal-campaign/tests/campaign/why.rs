//! Every number on a sheet unfolds into parts that come to it.

use std::collections::BTreeSet;

use astragal_dice::Dice;
use astragal_dice::chance::{Ask, Chance, Seeded};
use astragal_rules::load::{Node, load};
use astragal_rules::why::{Part, Source, UNEXPLAINED, Why};
use serde_json::{Value, json};

use crate::Table;

const STACKS: [&str; 6] = ["bronze", "saga", "heroic", "bronze,marks", "saga,marks", "heroic,marks"];
const SEEDS: u64 = 8;

struct Lots(Seeded);

impl Lots {
    fn up_to(&mut self, most: usize) -> usize {
        self.0.roll(Ask { who: "", purpose: &"lot" }, &Dice::die(most as u32)) as usize
    }

    fn among(&mut self, names: impl IntoIterator<Item = impl ToString>) -> String {
        let mut names: Vec<_> = names.into_iter().map(|name| name.to_string()).collect();
        if names.is_empty() { String::new() } else { names.swap_remove(self.up_to(names.len()) - 1) }
    }
}

/// Someone made at random and their horse, with a foe, after random mishaps. A line that is refused changes nothing.
fn buffeted(stack: &str, seed: u64) -> Table {
    let (mut table, mut lots) = (Table::seeded(stack, seed, "", &["create Ana"]), Lots(Seeded::new(seed, 1)));
    let rules = table.campaign.rules().clone();
    let (characters, spells) = (&rules.characters, &rules.magic.spells);
    let mut lines = vec![format!("add Foe \"species={}\"", lots.among(characters.species.names()))];
    if seed.is_multiple_of(3) {
        lines.extend(["add Nag species=horse", "set Ana mount Nag", "gait Nag trot"].map(String::from));
    }
    for _ in 0..3 {
        let spell = lots.among(spells.names());
        let points = spells[spells.spelt(&spell).unwrap()].points.unwrap_or(1);
        lines.push(format!("set Ana \"spells.{spell}\" {points}"));
        lines.push(format!("cast Ana \"{spell}\" --modifier 200"));
    }
    for who in ["Ana", "Ana", "Foe"] {
        let (score, skill) = (lots.among(characters.characteristics.names()), lots.among(characters.skills.names()));
        lines.extend([
            format!("carry {who} \"{} {}\"", lots.up_to(6), lots.among(rules.gear.items.names())),
            format!(
                "carry {who} \"{}\"",
                lots.among(rules.load.kits.names().chain(rules.load.places.rows().map(|it| it.needs.0)))
            ),
            format!("carry {who} rope"),
            format!("stow {who} rope --in \"{}\"", lots.among(rules.load.places.names())),
            format!("effect {who} \"{score} {:+}\"", lots.up_to(21) as i32 - 11),
            format!("effect {who} \"{skill} {:+}\"", lots.up_to(99) as i32 - 60),
            format!("effect {who} \"skills {:+}\"", lots.up_to(40) as i32 - 30),
            format!("effect {who} \"protection +{}\"", lots.up_to(3)),
            format!("tire {who} {}", lots.up_to(2)),
            format!("infect {who} \"{}\"", lots.among(rules.hazards.disease.kinds.names())),
            format!("acid {who} --pot {}", lots.up_to(6)),
            format!("wound {who} {}", lots.up_to(5)),
        ]);
    }
    lines.extend(seed.is_multiple_of(2).then(|| "wait 3d --no-stop".to_owned()));
    lines.iter().for_each(|line| drop(table.try_say(line)));
    table
}

/// The least and the most that a number or dice can be.
fn range(value: &Value) -> [f64; 2] {
    let dice = || value.as_str().unwrap().parse::<Dice>().unwrap();
    value.as_f64().map_or_else(|| [dice().min() as f64, dice().max() as f64], |number| [number; 2])
}

fn assert_sound(part: &Part, context: &str) {
    let context = format!("{context}: {}", json!(part));
    for part in part.all() {
        assert_ne!(part.label, UNEXPLAINED, "{context}");
        let ranges = part.parts.iter().map(|inner| range(&json!(inner.value)));
        let sum = ranges.reduce(|a, b| [a[0] + b[0], a[1] + b[1]]).unwrap_or(range(&json!(part.value)));
        assert!(sum.iter().zip(range(&json!(part.value))).all(|(a, b)| (a - b).abs() < 0.01), "{context}");
        let is_traced = part.from.is_some() || part.ask.is_some() || !part.rules.is_empty();
        let is_plain = part.label.starts_with("never less") || range(&json!(part.value)) == [0.0; 2];
        let is_leaf = part.parts.is_empty() && part.given.is_empty();
        assert!(!is_leaf || is_traced || is_plain, "{} has no source in {context}", part.label);
    }
}

/// Each number that `show` gives, and the words that ask for it.
fn numbers(sheet: &Value) -> Vec<(String, Value)> {
    let plain =
        ["hp", "max_hp", "fatigue_roll", "enc", "damage_bonus", "money", "age", "wealth", "free_mind", "armour"];
    let mut numbers: Vec<_> = plain.map(|key| (key.to_owned(), sheet[key].clone())).into();
    numbers.push(("allowance".to_owned(), sheet["load"]["allowance"].clone()));
    let rows = [
        ("characteristics", "characteristics", None),
        ("skills", "skills", None),
        ("attributes", "attributes", Some("now")),
        ("spells", "spells", Some("chance")),
        ("locations", "hp", Some("hp")),
        ("locations", "max_hp", Some("max_hp")),
        ("locations", "armour", Some("armour")),
    ];
    for (key, group, field) in rows {
        let rows = sheet[key].as_object().unwrap().iter();
        numbers.extend(rows.map(|(name, row)| (format!("{group}.{name}"), field.map_or(row, |it| &row[it]).clone())));
    }
    numbers.retain(|(_, number)| !number.is_null());
    numbers
}

/// Checks everything about everyone, and gives the keys that were cited.
fn audit(table: &mut Table, book: &Node, context: &str, seen: &mut BTreeSet<String>) {
    let (state, rules) = (table.campaign.state().unwrap(), table.campaign.rules().clone());
    for (id, member) in &state.world.members {
        let (sheet, shown) = (&member.sheet, table.say(&format!("show {}", member.sheet.name)));
        state.world.role(*id, &rules).look(&rules, state.world.now, &state.conditions[id], |me| {
            let (why, context) = (Why { me, sheet, book }, format!("{context}, {me}"));
            let explain = |asked: &str| why.explain(asked).unwrap_or_else(|fault| panic!("{context}: {fault}")).1;
            for (asked, number) in numbers(&shown) {
                assert_eq!(range(&json!(explain(&asked)[0].value)), range(&number), "{context}: {asked}");
            }
            for (group, names) in why.topics().iter() {
                for figure in names.iter().flat_map(|name| explain(&format!("{group}.{name}"))) {
                    assert_sound(&figure, &context);
                    for part in figure.all() {
                        part.ask.iter().for_each(|asked| drop(explain(asked)));
                        seen.extend(part.rules.iter().map(|rule| rule.key.clone()));
                        seen.extend((part.from == Some(Source::Play)).then(|| part.label.clone()));
                    }
                }
            }
        });
    }
}

#[test]
fn the_parts_always_come_to_what_the_sheet_shows() {
    let mut seen = BTreeSet::new();
    for stack in STACKS {
        let book = load(Table::seeded(stack, 0, "", &[]).campaign.layers()).unwrap().1;
        for seed in 0..SEEDS {
            audit(&mut buffeted(stack, seed), &book, &format!("{stack}, seed {seed}"), &mut seen);
        }
    }
    let states = [
        "damage to",
        "imposed",
        "eaten away",
        "spent",
        "checks.grades",
        "load.steps",
        "load.kinds",
        "load.gaits",
        ".lasting.",
    ];
    for state in states {
        assert!(seen.iter().any(|it| it.contains(state)), "nobody came to have {state}");
    }
}

/// The label and value of a figure and of each of its parts.
fn told(table: &mut Table, asked: &str, at: usize) -> String {
    let figure = table.say(&format!("why {asked}"))["figures"][at].take();
    let parts = std::iter::once(&figure).chain(figure["parts"].as_array().into_iter().flatten());
    parts.map(|part| format!("{} {}", part["label"].as_str().unwrap(), part["value"])).collect::<Vec<_>>().join(", ")
}

const ORSA: &str = "add Orsa STR=13 CON=13 SIZ=11 INT=14 POW=12 DEX=15 Scimitar=77 enc=25 gear=scimitar";

#[test]
fn a_skill_follows_its_characteristics_and_its_load() {
    let mut table = Table::new(&[ORSA, "effect Orsa \"DEX +3\"", "effect Orsa \"skills -10\" --name fear"]);
    let fear = "fear (skills -10) -10";
    assert_eq!(
        told(&mut table, "Orsa scim", 0),
        format!("Scimitar 70, as written 77, change in manipulation modifier 3, {fear}")
    );
    // Agility is 18 + 13 - 11 - 10, and each ENC takes 5 from swimming.
    assert_eq!(
        told(&mut table, "Orsa swim", 0),
        format!("Swim 0, base 15, agility modifier 10, {fear}, load -125, never less than 0 110")
    );
    // 25 ENC is more than STR and no more than twice it, which is CON x4.
    assert_eq!(table.say("why Orsa fatigue roll")["figures"][0]["value"], 52);
}

#[test]
fn a_grade_is_the_difference_that_it_makes() {
    let mut table = Table::seeded("saga", 1, "", &["add Orsa STR=13 DEX=15 CON=12 SIZ=11", "tire Orsa 1"]);
    // Athletics is STR + DEX, and the winded have two thirds of it, rounded up.
    assert_eq!(told(&mut table, "Orsa athletics", 0), "Athletics 19, base 28, hard grade -9");
    assert_eq!(told(&mut table, "Orsa max_hp.chest", 0), "chest: hit points at most 7, by the rule 7");
}

#[test]
fn a_weapon_has_the_chance_that_a_fight_gives_it() {
    let spell = ["set Orsa spells.Bladesharp 2", "cast Orsa bladesharp --modifier 100 --dice 10"];
    let mut table = Table::new(&[&[ORSA, "set Orsa SIZ 14", "add Foe hp=11"][..], &spell].concat());
    // Each point is 5% and 1 damage, and STR + SIZ of 27 is +1d4.
    assert_eq!(told(&mut table, "Orsa scimitar", 1), "scimitar: attack 87, Scimitar 77, Bladesharp 2 (scimitar) 10");
    assert!(told(&mut table, "Orsa scimitar", 3).ends_with("Bladesharp 2 (scimitar) 2, damage bonus \"1d4\""));
    assert!(table.say("attack Orsa Foe")["text"].to_string().contains("scimitar (87)"));
}

#[test]
fn a_house_rule_is_cited_at_its_line() {
    let mut table = Table::under("[characters]\nhit_points = \"CON + SIZ\"", &[ORSA]);
    let part = table.say("why Orsa max_hp")["figures"][0]["parts"][0].take();
    let rule = json!({ "key": "characters.hit_points", "value": "\"CON + SIZ\"", "basis": "house", "file": "house.toml", "line": 2 });
    assert_eq!(part, json!({ "label": "by the rule", "value": 24, "working": "CON 13 + SIZ 11", "rules": [rule] }));
}

#[test]
fn a_slip_is_suggested_and_never_guessed() {
    let mut table = Table::new(&[ORSA, "add Bandit hp=11 --count 2"]);
    assert!(table.try_say("why Orsa simitar").unwrap_err().message.ends_with("did you mean \"Scimitar\"?"));
    assert!(table.try_say("why Orsa left").unwrap_err().message.contains("left leg or left arm"));
    assert_eq!(table.say("why Bandit 2 left arm armour")["who"], "Bandit 2");
    assert_eq!(table.say("why Orsa")["topics"]["skills"], json!(["Scimitar"]));
}
