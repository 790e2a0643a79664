//! Plays lines on a campaign, and checks after each what must always hold.

use std::collections::BTreeMap;
use std::path::PathBuf;

use astragal_campaign::forecast::Basis;
use astragal_campaign::journal::Entry;
use astragal_campaign::view::SheetView;
use astragal_campaign::world::{Id, State};
use astragal_campaign::{Answer, Campaign, export};
use astragal_rules::load::Layer;
use astragal_rules::{Rules, Status};
use serde_json::{Value, json};

use crate::Examples;

/// Closes the campaign and opens it again. It is no command of the grammar.
pub const REOPEN: &str = "(reopen)";

/// Actions that are done by whoever they name first.
const DEEDS: [&str; 20] = [
    "attack", "act", "cast", "check", "oppose", "lift", "move", "aid", "treat", "throw", "sprint", "pray", "learn",
    "train", "buy", "hire", "join", "use", "bind", "smash",
];

/// The state, and the rules that it is under.
type Moment = (State, Vec<Layer>);

pub struct Referee {
    pub campaign: Campaign,
    pub path: PathBuf,
    _folder: tempfile::TempDir,
    pub now: Moment,
    /// What undo must give back, and what redo must.
    past: Vec<Moment>,
    future: Vec<Moment>,
    /// The lines of the actions that stand, with their numbers.
    pub standing: Vec<(i64, String)>,
    /// A copy of the campaign, and the actions played since it was made.
    unsaved: Option<(Campaign, Vec<String>)>,
    /// The last exact forecast, and the line that it is of.
    foretold: Option<(String, Value)>,
}

fn verb(line: &str) -> &str {
    line.split(' ').next().unwrap()
}

/// Says where two states first differ, since the whole of them is too long to read.
fn assert_same(promise: &str, found: &Moment, expected: &Moment) {
    if found != expected {
        let [found, expected] = [found, expected].map(|moment| format!("{moment:?}"));
        let at = found.bytes().zip(expected.bytes()).take_while(|(a, b)| a == b).count().saturating_sub(150);
        let [found, expected] = [found, expected].map(|text| text.chars().skip(at).take(300).collect::<String>());
        panic!("{promise}:\n   found {found}\nexpected {expected}");
    }
}

fn moment(campaign: &Campaign) -> Moment {
    (campaign.state().unwrap(), campaign.layers().to_vec())
}

impl Referee {
    pub fn new(rules: &str, seed: u64) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("simulated.astragal");
        let campaign = Campaign::create(Some(&path), Layer::list(rules, |_| unreachable!()).unwrap(), seed).unwrap();
        let (now, past, future, standing) = (moment(&campaign), Vec::new(), Vec::new(), Vec::new());
        Self { campaign, path, _folder: folder, now, past, future, standing, unsaved: None, foretold: None }
    }

    /// Plays a line, and panics if a promise is broken; whether it was accepted.
    pub fn play(&mut self, line: &str) -> bool {
        if line == REOPEN {
            self.campaign = Campaign::open(&self.path).unwrap();
            assert_same("reopening changes nothing", &moment(&self.campaign), &self.now);
            self.compare_unsaved();
            return true;
        }
        let newest = self.campaign.newest().unwrap();
        let answer = self.campaign.say(line, &mut Examples::default());
        let before = std::mem::replace(&mut self.now, moment(&self.campaign));
        let (foretold, entries) = (self.foretold.take(), self.campaign.newest().unwrap() - newest);
        if !matches!(answer, Ok(Answer::Played(_))) {
            assert_eq!(entries, 0, "a question or a refusal makes no entry");
            assert_same("a question or a refusal changes nothing", &self.now, &before);
            if let Ok(Answer::Forecast(forecast)) = &answer {
                check_totals(&json!(forecast));
                let is_whole = matches!(forecast.basis, Basis::Exact { cut_off } if cut_off == 0.0);
                // What it assumes, such as that a disease runs its course, takes it further than the line goes.
                self.foretold = (is_whole && forecast.assumes.is_empty())
                    .then(|| (line["odds ".len()..].to_owned(), json!(forecast)));
            }
            return answer.is_ok();
        }

        // A plan makes its characters before it begins, and has no undo.
        match &mut self.unsaved {
            Some((_, lines)) if !["undo", "redo", "amend", "add", "create"].contains(&verb(line)) => {
                lines.push(line.to_owned());
            }
            unsaved => *unsaved = Some((self.campaign.rehearsal().unwrap(), Vec::new())),
        }
        if ["undo", "redo"].contains(&verb(line)) {
            self.check_reversal(verb(line), entries, before);
        } else {
            let entry = self.campaign.journal(None, 1).unwrap().remove(0);
            let standing = std::mem::take(&mut self.standing);
            // An amendment leaves the entries before it other than they were typed.
            if verb(line) != "amend" {
                self.standing = [standing.clone(), vec![(entry.number, line.to_owned())]].concat();
            }
            self.past.push(before.clone());
            self.future.clear();
            let is_idle = standing.iter().any(|(number, old)| line == format!("amend {number} {old}"));
            self.check_action(line, is_idle, &entry, &before);
            if let Some((_, forecast)) = foretold.filter(|(of, _)| of == line && entry.result != "stopped") {
                self.check_foretold(&forecast);
            }
        }
        check_maxima(&self.now.0, self.campaign.rules());
        true
    }

    fn check_reversal(&mut self, verb: &str, times: i64, mut moment: Moment) {
        let Self { past, future, .. } = self;
        let (from, to) = if verb == "undo" { (past, future) } else { (future, past) };
        for _ in 0..times {
            to.push(std::mem::replace(&mut moment, from.pop().expect("there was something to take back")));
        }
        assert_same("undo and redo give back the exact state", &self.now, &moment);
        self.standing.clear();
    }

    fn check_action(&self, line: &str, is_idle: bool, entry: &Entry, before: &Moment) {
        match verb(line) {
            // Whoever is added again is rolled afresh.
            "amend" if is_idle && !matches!(line.split(' ').nth(2), Some("add" | "create")) => {
                assert_same("an amendment that alters nothing changes nothing", &self.now, before);
            }
            "amend" | "rules" => {}
            verb => {
                let (before, after) = (&before.0, &self.now.0);
                check_money(verb, entry, before, after, self.campaign.rules());
                check_dead(line, entry, before, after);
                let span = before.world.now..=after.world.now;
                let is_forward = !span.is_empty() && entry.events.iter().all(|event| span.contains(&event.at));
                assert!(verb == "date" || is_forward, "time runs forward: {span:?}");
            }
        }
    }

    /// What has happened was possible, by an exact forecast of it.
    fn check_foretold(&self, forecast: &Value) {
        let state = &self.now.0;
        for id in state.world.members.keys() {
            let sheet = json!(SheetView::new(*id, state, self.campaign.rules()));
            for figure in ["status", "hp", "fatigue"] {
                let outcome = sheet[figure].as_str().map_or(sheet[figure].to_string(), str::to_owned);
                let odds = &forecast["characters"][sheet["name"].as_str().unwrap()][figure];
                let was_possible = odds.is_null() || odds[&outcome].is_number();
                assert!(
                    was_possible,
                    "a forecast allows what happens: {}'s {figure} is {outcome}, of {odds}",
                    sheet["name"]
                );
            }
        }
    }

    /// The file keeps everything: the last actions come out the same as a plan, which is not read back between them.
    fn compare_unsaved(&mut self) {
        if let Some((mut copy, lines)) = self.unsaved.take() {
            let plan = copy.say("run it.plan", &mut Examples { plan: lines.join("\n") });
            assert!(plan.is_ok(), "lines play as a plan too: {}", plan.unwrap_err());
            assert_same("saving loses nothing", &moment(&copy), &self.now);
        }
    }

    /// Checks what takes the whole journal to check.
    pub fn adjourn(&mut self) {
        let mut say = |line| json!(self.campaign.say(line, &mut Examples::default()).unwrap());
        let (ledger, export) = (say("ledger --all"), say("export campaign"));
        say("export journal");
        let mut balances = BTreeMap::new();
        for line in ledger["lines"].as_array().unwrap() {
            let [id, amount, balance] = ["id", "amount", "balance"].map(|key| line[key].as_i64().unwrap());
            let runs_true = balances.insert(id, balance).is_none_or(|last| last + amount == balance);
            assert!(runs_true, "the ledger's balances run true: {line}");
        }

        let mut copy = export::restore(None, "export", &export.to_string()).expect("an export reads back");
        assert_same("an export is the whole campaign", &moment(&copy), &self.now);
        if let Some(first) = self.past.first() {
            copy.undo(self.past.len() as u32).unwrap();
            assert_same("undo goes back to the start", &moment(&copy), first);
        }
    }
}

fn check_money(verb: &str, entry: &Entry, before: &State, after: &State, rules: &Rules) {
    let money = |state: &State, id: &Id| {
        let sheet = &state.world.members.get(id)?.sheet;
        Some(rules.economy.worth(&sheet.purse) + rules.economy.worth(&sheet.savings))
    };
    let postings = || entry.events.iter().filter_map(|event| event.posting.as_ref());
    let transfers: i64 = postings().filter(|it| it.heading == "transfers").map(|it| it.amount).sum();
    assert_eq!(transfers, 0, "what one pays another gets");

    let unexplained = |id: &Id| {
        let posted: i64 = postings().filter(|posting| posting.id == *id).map(|posting| posting.amount).sum();
        Some(money(after, id)? - money(before, id)? - posted)
    };
    let gaps: Vec<_> = before.world.members.keys().filter_map(unexplained).collect();
    match verb {
        "set" => {}
        // Coins go to a beast and back, and still belong to whoever put them there.
        "stow" | "fetch" => assert_eq!(gaps.iter().sum::<i64>(), 0, "money is conserved"),
        _ => assert!(gaps.iter().all(|gap| *gap == 0), "money moves only by the ledger: {gaps:?}"),
    }
}

fn check_dead(line: &str, entry: &Entry, before: &State, after: &State) {
    for (id, member) in before.world.members.iter().filter(|(_, member)| member.status == Status::Dead) {
        let name = member.sheet.name;
        if after.world.members.get(id).is_some_and(|member| member.status != Status::Dead) {
            assert!(["set", "cast", "commission", "intervene"].contains(&verb(line)), "the dead stay dead: {name}");
        } else if !["intervene", "add", "create"].contains(&verb(line)) {
            let acts = DEEDS.iter().any(|deed| format!("{line} ").starts_with(&format!("{deed} \"{name}\" ")));
            assert!(!acts, "the dead don't act: {name}");
            let roll = entry.rolls.iter().find(|roll| roll.who == name.as_str());
            assert!(roll.is_none(), "the dead roll no dice: {roll:?}");
        }
    }
}

fn check_maxima(state: &State, rules: &Rules) {
    for (id, member) in &state.world.members {
        let sheet = SheetView::new(*id, state, rules);
        let locations = sheet.locations.iter().map(|(name, it)| (name.as_str(), it.hp, it.max_hp));
        let pools = sheet.attributes.iter().map(|(name, it)| (name.as_str(), it.now, it.most));
        for (what, now, most) in locations.chain(pools).chain([("hp", sheet.hp, sheet.max_hp)]) {
            assert!(now <= most, "nobody exceeds their maximum: {}'s {what} is {now} of {most}", sheet.name);
        }
        assert!(sheet.purse.rows().all(|coins| *coins >= 0), "no purse is overdrawn: {}", sheet.name);
        assert_eq!(sheet.status, member.status, "the world knows how everyone is: {}", sheet.name);
    }
}

fn check_totals(forecast: &Value) {
    let figures = forecast["characters"].as_object().unwrap().values().flat_map(|it| it.as_object().unwrap());
    let figures = figures.map(|(name, odds)| (name.as_str(), odds));
    for (name, odds) in figures.chain([("result", &forecast["result"])]) {
        let chances = odds.as_object().unwrap().values().map(|chance| chance.as_f64().unwrap());
        let lost = 1.0 - chances.clone().sum::<f64>();
        let allowed = 1e-9 + forecast["cut_off"].as_f64().unwrap_or(0.0);
        assert!(
            lost.abs() <= allowed && chances.clone().all(|it| it >= 0.0),
            "probabilities total one: {name} has {odds}"
        );
    }
}
