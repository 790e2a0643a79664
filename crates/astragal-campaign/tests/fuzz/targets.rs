//! What is done with each kind of input. It may be refused, and must never panic.

use std::cell::RefCell;
use std::path::Path;

use astragal_campaign::plan::Door;
use astragal_campaign::{Campaign, grammar};
use astragal_dice::chance::Seeded;
use astragal_dice::{Dice, Formula};
use astragal_import::Hints;
use astragal_rules::load::Layer;
use astragal_rules::{Result, Rules, fault};

/// For some rules, an evening that uses all of them.
pub const EVENINGS: [(&str, &str); 3] = [
    ("bronze", include_str!("../releases/bronze.plan")),
    ("heroic,marks", include_str!("../releases/heroic.plan")),
    ("saga", include_str!("../releases/saga.plan")),
];

pub const NEXT_FILE: &str = "\n# ----\n";

/// It says whether the input was accepted.
pub type Target = fn(&str) -> bool;

pub const TARGETS: [(&str, Target); 5] =
    [("dice", dice), ("formula", formula), ("action", action), ("rules", rules), ("block", block)];

/// Every file has this text, and nothing can be written.
struct Input<'a>(&'a str);

impl Door for Input<'_> {
    fn read(&self, _: &Path) -> Result<String> {
        Ok(self.0.to_owned())
    }

    fn ask(&mut self, _: &str) -> Result<String> {
        Err(fault!("nobody is there"))
    }
}

fn layers(packs: &str) -> Vec<Layer> {
    Layer::list(packs, |_| unreachable!()).unwrap()
}

fn play<'a>(campaign: &mut Campaign, lines: impl IntoIterator<Item = &'a str>) {
    lines.into_iter().for_each(|line| drop(campaign.say(line, &mut Input(""))));
}

/// The characters of one of the evenings: one that has someone whom the input names, if any has.
fn stage(input: &str) -> Campaign {
    thread_local!(static STAGES: RefCell<Vec<Campaign>> = RefCell::default());
    STAGES.with_borrow_mut(|stages| {
        for (packs, evening) in &EVENINGS[stages.len()..] {
            let mut campaign = Campaign::create(None, layers(packs), 7).unwrap();
            play(&mut campaign, evening.lines().filter(|line| line.starts_with("add ")));
            stages.push(campaign);
        }
        let names =
            |campaign: &&Campaign| campaign.state().unwrap().world.names().any(|(name, _)| input.contains(name));
        stages.iter().find(names).unwrap_or(&stages[input.len() % stages.len()]).rehearsal().unwrap()
    })
}

fn dice(text: &str) -> bool {
    let parsed = Dice::parse_with(text, &[("db", Dice::die(4))]);
    let Ok(dice) = parsed.inspect_err(|error| assert!(text.get(error.span.clone()).is_some(), "{error}")) else {
        return false;
    };
    let roll = dice.total(&mut Seeded::new(1, 1));
    assert!((dice.min()..=dice.max()).contains(&roll), "{roll}");
    dice.show(&dice.roll(&mut Seeded::new(1, 1)));
    let again: Dice = dice.to_string().parse().expect("dice read back as they are written");
    assert_eq!((again.min(), again.max()), (dice.min(), dice.max()));
    if dice.max() - dice.min() < 200 && text.len() < 24 {
        assert_eq!(dice.read_total(&roll.to_string()), Ok(roll));
    }
    true
}

fn formula(text: &str) -> bool {
    let names = ["STR", "CON", "SIZ", "INT", "POW", "DEX", "ENC", "skill", "points"];
    let Ok(formula) = Formula::parse(text, &names) else { return false };
    for value in [0, 13, -1, i32::MAX.into(), i64::MAX] {
        formula.value(|slot| (value - slot as i64).into()).to_string();
    }
    true
}

fn action(lines: &str) -> bool {
    let mut campaign = stage(lines);
    for line in lines.lines().take(4) {
        // These are read and not answered, since they may rightly take minutes.
        match ["odds", "test", "count"].iter().any(|word| line.to_lowercase().contains(word)) {
            true => drop(grammar::words(line).and_then(|words| grammar::read(&words))),
            false => play(&mut campaign, [line]),
        }
    }
    play(&mut campaign, ["show", "show *"]);
    campaign.journal(None, 2).unwrap().len() > 1
}

/// An evening takes far longer than loading does, so the text may hold many files. Each begins with a comment that
/// names its packs, and those that load are played together.
fn rules(text: &str) -> bool {
    let play_under = |(packs, evening): &(&str, &str)| {
        let mut layers = layers(packs);
        for file in text.split(NEXT_FILE).filter(|file| file.starts_with(&format!("# {packs}\n"))) {
            layers.push(Layer::House { file: format!("{}.toml", layers.len()), text: file.to_owned() });
            if Rules::load(&layers).is_err() {
                layers.pop();
            }
        }
        let has_house_rules = layers.len() > packs.split(',').count();
        if has_house_rules {
            let mut campaign = Campaign::create(None, layers, 7).unwrap();
            play(&mut campaign, evening.lines().filter(|line| !line.starts_with("rules")));
            play(&mut campaign, ["show", "show *", "market", "fight --auto"]);
        }
        has_house_rules
    };
    EVENINGS.iter().filter(|evening| play_under(evening)).count() > 0
}

fn block(text: &str) -> bool {
    let mut campaign = stage(text);
    let is_prices = astragal_import::price_list("it.csv", text.as_bytes(), &Hints::default(), campaign.rules()).is_ok();
    let line = if text.contains("name = ") { "add it.toml" } else { "add it.txt" };
    let is_added = campaign.say(line, &mut Input(text)).is_ok();
    if is_added {
        play(&mut campaign, ["show *", "export * --as block"]);
    }
    is_prices || is_added
}
