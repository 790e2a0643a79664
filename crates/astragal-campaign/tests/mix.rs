//! Each pack's chapters over each core.

use astragal_campaign::Campaign;
use astragal_campaign::plan::Shut;
use astragal_rules::load::{Layer, Pack, packs};
use astragal_rules::{Name, Result};
use rayon::prelude::*;
use serde_json::{Value, json};

/// The chapters that work over any core.
const FREE: [&str; 7] = ["fatigue", "hazards", "travel", "weather", "calendar", "economy", "load"];

struct Table {
    layers: String,
    campaign: Campaign,
}

impl Table {
    fn open(layers: &str) -> Result<Self> {
        let campaign = Campaign::create(None, Layer::list(layers, |_| unreachable!())?, 7)?;
        Ok(Self { layers: layers.to_owned(), campaign })
    }

    fn new(layers: &str) -> Self {
        Self::open(layers).unwrap_or_else(|fault| panic!("{layers}: {fault}"))
    }

    fn say(&mut self, line: &str) -> Value {
        json!(self.campaign.say(line, &mut Shut).unwrap_or_else(|fault| panic!("{}: {line}: {fault}", self.layers)))
    }

    /// Plays some lines on a fresh Orsa, and gives her sheet after each.
    fn play(&mut self, lines: &[&str]) -> Vec<Value> {
        self.say("add Orsa STR=12 CON=12 SIZ=12 INT=12 POW=12 DEX=12 APP=12 gear=broadsword,helmet");
        let mut sheets = vec![self.say("show Orsa")];
        for line in lines {
            self.say(line);
            sheets.push(self.say("show Orsa"));
        }
        self.say("remove Orsa");
        sheets
    }

    /// Checks that some lines leave a mark on her, and goes on with the `sequel`.
    fn harms(&mut self, lines: &[&str], sequel: &[&str]) {
        let marks = ["hp", "locations", "fatigue", "conditions", "characteristics"];
        let sheets = self.play(&[lines, sequel].concat());
        let marked = marks.iter().any(|key| sheets[lines.len()][key] != sheets[0][key]);
        assert!(marked, "{}: {lines:?} did nothing", self.layers);
    }

    fn march(&mut self) {
        self.harms(&["track weather on", "travel 250km --push --no-stop"], &["rest 1w --no-stop", "track weather off"]);
        self.harms(&["wait 3d --without water,sleep --no-stop"], &[]);
        let sheets = self.play(&["tire Orsa 2", "rest 3d"]);
        assert!(sheets[1]["fatigue"] != sheets[0]["fatigue"] && sheets[2]["fatigue"] == sheets[0]["fatigue"]);
        let sheets = self.play(&["carry Orsa anvil --enc 70", "stow Orsa anvil --at home", "odds travel 30km"]);
        assert!(sheets[1]["load"]["step"] != sheets[0]["load"]["step"], "{}", self.layers);
        assert_eq!(sheets[2]["load"]["step"], sheets[0]["load"]["step"], "{}", self.layers);
    }

    fn brave_hazards(&mut self) {
        let hazards = &self.campaign.rules().hazards;
        let [landings, poisons, diseases, fires]: [Vec<Name>; 4] = [
            hazards.fall.skills.names().collect(),
            hazards.poison.kinds.names().collect(),
            hazards.disease.kinds.names().collect(),
            hazards.fire.intensities.names().collect(),
        ];
        assert!(!landings.is_empty(), "{}: no skill breaks a fall", self.layers);
        for skill in landings {
            self.harms(&[&format!("set Orsa skills.{skill} 90"), &format!("fall Orsa 24m --skill {skill}")], &[]);
        }
        for poison in poisons {
            let dice = if self.campaign.rules().hazards.poison.kinds[poison].course.is_some() { "5,99" } else { "5" };
            self.harms(&[&format!("poison Orsa {poison} --pot 14 --onset 0s --dice {dice}")], &["wait 1d --no-stop"]);
        }
        for disease in diseases {
            let flag = match self.campaign.rules().hazards.disease.kinds[disease].course {
                Some(_) => "--dice 5,99",
                None => "--degree acute",
            };
            self.harms(&[&format!("infect Orsa {disease} {flag}"), "wait 4d --no-stop"], &["rest 4w --no-stop"]);
        }
        for fire in fires {
            self.harms(&[&format!("burn Orsa {fire} --rounds 8 --no-stop")], &["round 10 --no-stop"]);
        }
        self.harms(&["acid Orsa --pot 20 --immersed"], &[]);
        let drowned = self.play(&["asphyxiate Orsa --in water --rounds 100 --no-stop"]);
        assert_eq!(drowned[1]["status"], "dead", "{}", self.layers);

        let healer = self.campaign.rules().hazards.poison.treated_by[0].0;
        self.play(&[&format!("set Orsa 'skills.{healer}' 90"), "poison Orsa snake venom --pot 9", "treat Orsa Orsa"]);
    }

    fn trade(&mut self) {
        let coin = self.campaign.rules().economy.coins.nth(0).1.mark;
        let earn = format!("earn Orsa '500 {coin}'");
        let sheets = self.play(&[&earn, "buy Orsa dagger", "track upkeep on", "wait 5w --no-stop", "track upkeep off"]);
        let money = |at: usize| sheets[at]["money"].as_i64();
        assert!(sheets[2]["gear"]["dagger"] == 1 && money(2) < money(1) && money(4) != money(2), "{}", self.layers);
    }

    fn fight(&mut self) {
        self.say("create Dunn");
        self.say("add wolf name=Wolf");
        self.say("tire Dunn 2");
        self.say("odds fight Dunn vs Wolf --method simulate --trials 20");
        let fought = self.say("fight Dunn vs Wolf --auto");
        assert!(["first", "second", "draw"].iter().any(|end| fought["result"] == *end), "{}", self.layers);
        self.say("wait 1y --no-stop");
    }
}

fn cores() -> impl Iterator<Item = Pack> {
    packs().filter(|pack| pack.chapters().any(|chapter| chapter == "characters"))
}

/// Each core with each chapter of each other pack.
fn pairings() -> Vec<(&'static str, &'static str, &'static str)> {
    let over = |core: Pack| {
        let others = packs().filter(move |pack| *pack != core);
        others.flat_map(move |pack| pack.chapters().map(move |chapter| (core.name, pack.name, chapter)))
    };
    cores().flat_map(over).collect()
}

#[test]
fn the_free_chapters_run_over_every_core() {
    let free = || pairings().into_iter().filter(|(.., chapter)| FREE.contains(chapter));
    let mut stacks: Vec<_> = free().map(|(core, pack, chapter)| format!("{core},{pack}/{chapter}")).collect();
    for chapters in free().collect::<Vec<_>>().chunk_by(|a, b| (a.0, a.1) == (b.0, b.1)) {
        let all: String = chapters.iter().map(|(_, pack, chapter)| format!(",{pack}/{chapter}")).collect();
        stacks.push(format!("{}{all}", chapters[0].0));
    }
    stacks.push("saga,bronze/fatigue,bronze/weather,marks".to_owned());
    stacks.par_iter().for_each(|layers| {
        let mut table = Table::new(layers);
        table.march();
        table.brave_hazards();
        table.trade();
        table.fight();
    });
}

#[test]
fn any_other_chapter_runs_or_is_refused_at_load() {
    pairings().par_iter().filter(|(.., chapter)| !FREE.contains(chapter)).for_each(|(core, pack, chapter)| {
        match Table::open(&format!("{core},{pack}/{chapter}")) {
            Ok(mut table) => table.fight(),
            Err(fault) => assert!(fault.place.is_some(), "{core},{pack}/{chapter}: {fault}"),
        }
    });
}

#[test]
fn a_core_that_lacks_endurance_and_grades_is_lent_them() {
    let mut table = Table::new("bronze,saga/fatigue");
    let sheets = table.play(&["set Orsa Climb 60", "tire Orsa 1"]);
    assert_eq!((&sheets[1]["fatigue_roll"], &sheets[2]["skills"]["Climb"]), (&json!(12 * 5), &json!(60 * 2 / 3)));
}

#[test]
fn a_name_that_the_core_lacks_has_a_stand_in() {
    let sheets = Table::new("saga,bronze/hazards").play(&["infect Orsa pox --degree mild"]);
    assert_eq!(sheets[1]["characteristics"]["CHA"], 11);
    let sheets = Table::new("saga,bronze/load").play(&["set Orsa Evade 50", "set Orsa enc 9"]);
    assert_eq!(sheets[2]["skills"]["Evade"], 41);
}

#[test]
fn physical_skills_are_those_of_the_core() {
    for (core, physical, other) in [("bronze", "Climb", "Orate"), ("saga", "Athletics", "Influence")] {
        let [first, second] = [physical, other].map(|skill| format!("set Orsa {skill} 50"));
        let sheets = Table::new(&format!("{core},heroic/fatigue")).play(&[&first, &second, "tire Orsa 2"]);
        assert_eq!((&sheets[3]["skills"][physical], &sheets[3]["skills"][other]), (&json!(40), &json!(50)));
    }
}

#[test]
fn a_level_that_a_chapter_lacks_counts_as_the_next_lesser_success() {
    // A special is 11 to 20 of 100, and halves the damage as a success does.
    let mut table = Table::new("bronze,saga/hazards");
    table.say("add Orsa Acrobatics=100");
    assert!(
        table.say("fall Orsa 5m --skill acrobatics --dice 15,5")["text"].to_string().contains("3 after the landing")
    );
}
