//! Forecasts and play, through the real packs.

use astragal_campaign::grammar::{read, words};
use astragal_campaign::plan::Shut;
use astragal_campaign::{Campaign, answer, usual_layers};
use astragal_rules::Rules;
use astragal_rules::load::Layer;
use criterion::{Criterion, criterion_group, criterion_main};

const PARTY: [&str; 6] = [
    "add Orsa age=34 STR=15 CON=14 SIZ=14 INT=11 POW=10 DEX=12 APP=11 gear=ringmail,helmet",
    "add Dunn age=52 STR=9 CON=10 SIZ=11 INT=17 POW=15 DEX=10 APP=12 gear=pack",
    "add Ketta age=22 STR=11 CON=16 SIZ=9 INT=13 POW=12 DEX=17 APP=13",
    "add Brannoc age=27 STR=14 CON=12 SIZ=16 INT=10 POW=9 DEX=11 APP=10 gear=cuirbouilli",
    "add Hesk age=45 STR=13 CON=13 SIZ=12 INT=12 POW=14 DEX=13 APP=9 gear=chainmail",
    "add Maren age=61 STR=10 CON=11 SIZ=10 INT=16 POW=17 DEX=9 APP=14",
];

const QUESTIONS: [&str; 9] = [
    "odds travel 420km --terrain hindering",
    "odds travel 420km --terrain hindering --first \"track weather on\"",
    "odds travel 150km --terrain hindering --without water",
    "odds asphyxiate party --in water --rounds 15",
    "odds fall party 12m",
    "odds poison party snake --pot 14",
    "odds infect party creeping",
    "odds wait 30y",
    "odds burn party large --rounds 2",
];

const DUEL: [&str; 2] = [
    "add Orsa STR=14 CON=13 SIZ=13 DEX=13 Sword=70 Shield=55 Dodge=40 \"gear=broadsword,ringmail,medium shield\"",
    "add Dunn STR=13 CON=12 SIZ=14 DEX=11 Axe=60 Dodge=45 \"gear=battleaxe,leather and rings\"",
];

/// Each pack, with the foes that four of its characters face six of.
const MELEES: [(&str, &str); 3] = [("bronze", "brigand"), ("heroic", "brigand"), ("saga", "goblin")];

fn ask(criterion: &mut Criterion, pack: &str, setup: &[&str], questions: &[&str]) {
    let mut campaign = Campaign::create(None, vec![Layer::Pack { pack: pack.to_owned(), chapter: None }], 1).unwrap();
    setup.iter().for_each(|line| drop(campaign.say(line, &mut Shut).unwrap()));
    for text in questions {
        let line = read(&words(text).unwrap()).unwrap();
        criterion.bench_function(&format!("{pack}: {text}"), |bencher| {
            bencher.iter(|| answer(line.clone(), String::new(), &mut campaign, &mut Shut).unwrap());
        });
    }
}

fn bench(criterion: &mut Criterion) {
    let layers = usual_layers().unwrap();
    criterion.bench_function("load the rules", |bencher| bencher.iter(|| Rules::load(&layers).unwrap()));

    ask(criterion, "bronze", &PARTY, &[&QUESTIONS[..], &["check Orsa scan"]].concat());
    ask(criterion, "heroic", &DUEL, &["odds fight Orsa vs Dunn", "odds fight Orsa vs Dunn --method exact"]);
    for (pack, foe) in MELEES {
        let setup = ["create Hero --count 4", &format!("add {foe} --count 6")];
        ask(criterion, pack, &setup, &[&format!("odds fight Hero* vs {foe}*")]);
    }
}
criterion_group!(name = benches; config = Criterion::default().sample_size(10); targets = bench);
criterion_main!(benches);
