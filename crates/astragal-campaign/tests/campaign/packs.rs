//! The built-in packs, and house rules over them.

use astragal_campaign::rulebook::RuleView;
use astragal_campaign::{examples, usual_layers};
use astragal_rules::Rules;
use astragal_rules::load::{Basis, Layer, packs};

use crate::Table;

fn housed(text: &str) -> Vec<Layer> {
    [usual_layers().unwrap(), vec![Layer::House { file: "house.toml".to_owned(), text: text.to_owned() }]].concat()
}

#[test]
fn every_worked_example_holds() {
    let report = examples::run(None).unwrap();
    assert!(report.failures.is_empty() && report.passed > 0, "{}", report.failures.join("\n"));
}

#[test]
fn a_wrong_example_fails() {
    let wrong = ["Orsa.hp = 11", "result = stopped", "says nonsense", "fails", "Nobody.hp = 1"];
    let text = wrong.map(|it| format!("[[examples]]\nname = 'wrong'\nplay = 'add Orsa hp=12 => {it}'\n")).concat();
    assert_eq!(examples::run(Some(&housed(&text))).unwrap().failed, wrong.len());
}

#[test]
fn every_built_in_value_states_its_basis() {
    for pack in packs() {
        let values = RuleView::under(None, &[Layer::Pack { pack: pack.name.to_owned(), chapter: None }]).unwrap();
        let bare: Vec<_> = values.iter().filter(|value| value.basis == Basis::House).map(|value| &value.key).collect();
        assert!(bare.is_empty(), "{bare:?}");
    }
}

#[test]
fn a_house_rule_merges_and_a_later_chapter_replaces_it() {
    let mut layers = housed("\n[Fatigue.levels]\nwinded = { add = 5 }");
    let add = |layers: &[Layer]| RuleView::under(Some("fatigue.levels.Winded.add"), layers).unwrap().remove(0);
    let value = add(&layers);
    assert_eq!((&*value.value, value.basis, value.place.to_string()), ("5", Basis::House, "house.toml:3".to_owned()));
    layers.extend(Layer::list("bronze/fatigue", |_| unreachable!()).unwrap());
    assert_eq!((&*add(&layers).value, add(&layers).basis), ("3", Basis::Source));
}

#[test]
fn a_house_rule_may_add_and_remove_rows() {
    let house = "travel.terrains.swamp = { interval = '1km', daily = '3km' }\nfatigue.levels.Weary = false";
    let mut table = Table::under(house, &["add Orsa CON=10", "travel 2km --terrain swamp --dice 99,99"]);
    assert_eq!(table.say("show Orsa")["fatigue"], "Drained");
}

#[test]
fn a_new_row_takes_its_place_on_a_ladder() {
    let house = "travel.terrains.road = { interval = '30km', daily = '90km' }\nfatigue.levels.Tired = { add = 1, after = 'normal' }";
    let mut table = Table::under(house, &["add Orsa CON=10", "travel 20km --terrain road --careful --dice 99"]);
    assert_eq!(table.say("show Orsa")["fatigue"], "Tired");
}

#[test]
fn a_fault_in_a_house_rule_has_its_line_and_a_cure() {
    for (text, expected) in [
        ("[fatige]\nx = 1", "house.toml:1: no key is called \"fatige\"; did you mean \"fatigue\"?"),
        ("[fatigue]\n\nfull_lode = 3", "house.toml:3: no key is called \"full_lode\"; did you mean \"full_load\"?"),
        ("[fatigue.levels.Winded]\nadd = 'lots'", "house.toml:2: expected a whole number, not \"lots\""),
        ("[fatigue]\nfull_load = 'SRT * 5'", "STR"),
        ("[survival.thirst]\nevery = '2 dais'", "house.toml:2: \"dais\" is not a unit of time"),
        ("[survival.thirst]\nevery = '0h'", "house.toml:2: this span must be at least a second"),
        ("[survival.thirst]\ndamage = '1d1!'", "house.toml:2: "),
        ("[hazards.disease.kinds.Gout]\naffects = 'DXE'\nsymptoms = 'x'", "did you mean \"DEX\"?"),
        ("[hazards.disease.kinds.Gout]\naffects = 'DEX'", "house.toml:1: this table needs the key \"symptoms\""),
        ("[wounds.bodies.humanoid]\nchest = false", "needs exactly one location for a roll of 12"),
        ("[fatigue\n", "house.toml:1: "),
        ("[fatigue.levels.Windd]\nadd = 5", "house.toml:1: fatigue.levels.Windd is a new level past Prostrated"),
        ("[travel.terrains.dificult]\ninterval = '4km'", "unless you meant \"difficult\""),
        ("[travel.terrains.difficult]\ninterval = '0km'", "house.toml:2: travel.terrains.difficult needs distances"),
        ("[checks.levels]\nfailure = false", "house.toml:2: checks.levels must end with"),
        ("[hooks.Luck]\non = 'roll'\nface = 100\nthen.hp = 1", "house.toml:3: hooks.Luck.face needs a test"),
        ("[hooks.Luck]\non = 'roll'\nthen.hp = 'roll'", "house.toml:1: hooks.Luck uses `roll`, and has no dice"),
        ("[hooks.Luck]\non = 'roll'\nskills = ['Scimtar']\nthen.hp = 1", "house.toml:3: hooks.Luck.skills is astray"),
        ("[wounds]\nlocation_die = '1d12'", "can never hit"),
        ("[fatigue]\nhours_of_rest = -3", "house.toml:2: fatigue.hours_of_rest must be more than 0"),
        ("[characters.damage_bonus]\nbands = [{ up_to = 30, dice = '0' }, { up_to = 20, dice = '1d4' }]", "must go up"),
        ("[calendar]\nweekdays = []", "house.toml:2: calendar needs some weekdays"),
    ] {
        let fault = Rules::load(&housed(text)).err().unwrap().to_string();
        assert!(fault.contains(expected), "{text}: {fault}");
    }
}
