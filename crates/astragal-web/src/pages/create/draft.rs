//! What the form says of a new character, and the build that the rules complete it to.

use astragal_campaign::fresh_seed;
use astragal_dice::chance::{Entered, Seeded};
use astragal_rules::creation::{self, Build, Choices, Pool, QUICK};
use astragal_rules::sheet::capitalised;
use astragal_rules::{Fault, Name, Result, Rules, Table, fault};
use maud::{Markup, Render, html};

use crate::order::Order;

const FILE: &str = "choices.toml";
/// Keys that the lots never settle.
const UNDRAWN: [&str; 5] = ["gear", "money", "notes", "npc", "waive"];

/// Keys of `create`, each with its value.
type Keys = Vec<(String, String)>;

pub struct Draft<'r> {
    pub name: String,
    pub seed: u64,
    typed: Keys,
    /// The typed keys, as far as they could be read.
    pub own: Choices,
    faults: Vec<Fault>,
    pub build: Build<'r>,
    pub may_be_placed: bool,
}

impl<'r> Draft<'r> {
    pub fn new(order: &Order, drawn: &str, rules: &'r Rules) -> Result<Self> {
        let kept =
            order.field("seed").and_then(|seed| seed.parse().ok()).filter(|_| order.field("do") != Some("again"));
        let draft = Self::of(typed(order, rules)?, drawn, kept.map_or_else(fresh_seed, Ok)?, rules);
        Ok(match order.field("do") {
            Some("keep") if draft.faults.is_empty() => Self::of(
                [vec![("name".to_owned(), draft.name.clone())], draft.settled()].concat(),
                drawn,
                draft.seed,
                rules,
            ),
            _ => draft,
        })
    }

    fn of(typed: Keys, drawn: &str, seed: u64, rules: &'r Rules) -> Self {
        let mut own = Choices::default();
        let written = typed.iter().map(|(key, value)| {
            own.write(key, value, rules).map_err(|fault| fault!("{}: {fault}", key.rsplit('.').next().unwrap_or(key)))
        });
        let faults = written.filter_map(Result::err).collect();
        // Every score is rolled, so that typing one leaves the others as they fell.
        let unscored = Choices { characteristics: Table::new(), ..own.clone() };
        let mut rolls =
            creation::roll(&unscored, true, rules, &mut Entered::new(Seeded::new(seed, 0), Vec::new(), false));
        own.characteristics.names().for_each(|name| rolls.scores.remove(name));
        let build = creation::draft(&own, &rolls, rules, &mut Seeded::new(seed, 1));
        let name = own.name.map_or(drawn, |name| name.as_str()).to_owned();
        Self { name, seed, typed, own, faults, build, may_be_placed: rolls.may_be_placed }
    }

    pub fn typed(&self, key: &str) -> &str {
        value(&self.typed, key).unwrap_or_default()
    }

    pub fn faults(&self) -> Result<()> {
        Fault::gather(self.faults.clone())
    }

    /// The build with nothing left to the lots, so that the character who is made is the one who was shown.
    fn settled(&self) -> Keys {
        let Build { choices, age, .. } = &self.build;
        let names = [
            ("species", choices.species),
            ("level", choices.level),
            ("method", choices.method),
            ("calling", choices.calling),
            ("cult", choices.cult),
        ];
        let advantages = choices.advantages.iter().map(|name| name.as_str()).collect::<Vec<_>>().join(",");
        let others = [
            ("age", Some(age.to_string())),
            ("companion", choices.companion.map(|mind| mind.to_string())),
            (QUICK, choices.quick.then(|| "yes".to_owned())),
            ("advantages", Some(advantages).filter(|list| !list.is_empty())),
        ];
        let undrawn = UNDRAWN.map(|key| (key, value(&self.typed, key).map(str::to_owned)));
        (names.map(|(key, name)| (key, name.map(|name| name.to_string()))).into_iter().chain(others).chain(undrawn))
            .filter_map(|(key, value)| Some((key.to_owned(), value?)))
            .chain(rows("backgrounds", &choices.backgrounds))
            .chain(rows("characteristics", &choices.characteristics))
            .chain(rows("decline", &choices.decline))
            .chain(choices.points.iter().flat_map(|(pool, spent)| rows(&format!("points.{pool}"), spent)))
            .chain(rows("magic", &choices.magic))
            .chain(rows("passions", &choices.passions))
            .collect()
    }

    /// The line that makes them. Its choices go in a file, to keep it short in the journal.
    pub fn line(&self) -> Order {
        let quoted = |text: &str| serde_json::Value::from(text).to_string();
        let file: String =
            self.settled().iter().map(|(key, value)| format!("{} = {}\n", quoted(key), quoted(value))).collect();
        Order::of(["create", &format!("name={}", self.name), "--from", FILE]).with(&format!("text:{FILE}"), file)
    }

    /// The pools that are spent on skills, with the quick method's steps as one.
    pub fn pools(&self) -> Vec<Pool<'r>> {
        let quick = self.build.rules.creation.quick.as_ref().filter(|_| self.own.quick).map(|quick| Pool {
            name: Name::new(QUICK),
            points: Some(quick.steps.iter().sum()),
            least: 0,
            most: None,
            background: None,
        });
        let pools = self.build.background_pools().into_iter().chain(quick).chain([self.build.free_pool()]);
        pools.filter(|pool| pool.gives() || !self.own.spent(pool.name).is_empty()).collect()
    }

    pub fn pool_budget(&self, pool: &Pool) -> Option<Budget> {
        Some(Budget::new(pool.name.as_str(), self.own.spent(pool.name).rows().sum(), pool.points?))
    }

    pub fn score_budget(&self) -> Option<Budget> {
        let budget = || Budget::new("characteristics", self.own.characteristics.rows().sum(), self.build.total());
        self.own.method(self.build.rules).bought.then(budget)
    }

    pub fn magic_budget(&self) -> Option<Budget> {
        let mut own = self.build.clone();
        own.choices.magic = self.own.magic.clone();
        own.calling().map(|_| Budget::new("magic", own.magic_cost(), own.magic_budget().1))
    }

    pub fn budgets(&self) -> Vec<Budget> {
        let pools = self.pools().into_iter().filter_map(|pool| self.pool_budget(&pool));
        self.score_budget().into_iter().chain(pools).chain(self.magic_budget()).collect()
    }
}

fn value<'a>(keys: &'a Keys, wanted: &str) -> Option<&'a str> {
    keys.iter().find(|(key, _)| key == wanted).map(|(_, value)| value.as_str())
}

fn rows<T: ToString>(group: &str, table: &Table<T>) -> Keys {
    table.iter().map(|(name, value)| (format!("{group}.{name}"), value.to_string())).collect()
}

/// The keys that a form gives, without those that went with a choice that has just been changed.
fn typed(order: &Order, rules: &Rules) -> Result<Keys> {
    let (creation, mut keys) = (&rules.creation, Keys::new());
    for word in order.words()? {
        let Some((key, value)) = word.split_once('=') else { continue };
        match keys.iter_mut().find(|(old, _)| old == key) {
            Some((_, list)) => *list = format!("{list},{value}"),
            None => keys.push((key.to_owned(), value.to_owned())),
        }
    }
    for at in 0..creation.passions.as_ref().map_or(0, |passions| passions.bonuses.len()) {
        let [passion, object] = ["passion", "object"].map(|name| order.field(&format!("{name}{at}")));
        keys.extend(passion.zip(object).map(|(passion, object)| (format!("passions.{passion}"), object.to_owned())));
    }
    if order.field("do") == Some("add") {
        for pool in creation.backgrounds.names().chain([creation.free.name, Name::new(QUICK)]) {
            let least = creation.backgrounds.get(pool).map_or(0, |stage| stage.least);
            let key = order.field(&format!("more.{pool}")).map(|skill| format!("points.{pool}.{skill}"));
            keys.extend(key.filter(|key| value(&keys, key).is_none()).map(|key| (key, least.to_string())));
        }
    }

    let is_quick = value(&keys, QUICK).is_some();
    let stages = creation.backgrounds.names().map(|stage| (format!("backgrounds.{stage}"), format!("points.{stage}.")));
    for (key, rows) in stages.chain([("calling".to_owned(), "magic.".to_owned())]) {
        let shown = order.field(&format!("shown.{key}"));
        match value(&keys, &key) {
            Some(chosen) if shown.is_some_and(|shown| shown != chosen) => {
                keys.retain(|(key, _)| !key.starts_with(&rows));
            }
            // Whoever spends points on what the lots drew has chosen it.
            None if keys.iter().any(|(key, _)| key.starts_with(&rows)) => {
                keys.extend(shown.map(|it| (key, it.to_owned())))
            }
            _ => {}
        }
    }
    if is_quick != order.field("shown.quick").is_some() {
        keys.retain(|(key, _)| !key.starts_with("points."));
    }
    Ok(keys)
}

/// How much of something has been spent by choice.
pub struct Budget {
    name: &'static str,
    spent: i32,
    of: i32,
}

impl Budget {
    fn new(name: &'static str, spent: i32, of: i32) -> Self {
        Self { name, spent, of }
    }
}

impl Render for Budget {
    fn render(&self) -> Markup {
        let Self { name, spent, of } = *self;
        html! {
            p.budget.over[spent > of] {
                span { (capitalised(name)) }
                meter max=(of) value=(spent) aria-hidden="true" {}
                span {
                    @if spent > of { b { (spent - of) } " over " (of) } @else { b { (of - spent) } " of " (of) " left" }
                }
            }
        }
    }
}
