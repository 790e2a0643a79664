//! What a player has chosen, as a line. Every word of it is taken from what their own page offers.

use astragal_campaign::view::{Kept, SeatView, Thing};
use astragal_dice::Dice;
use astragal_rules::amount::whole;
use astragal_rules::{Fault, Name};
use axum::http::StatusCode;

use crate::order::Order;
use crate::table::Table;
use crate::trouble::{Served, Trouble};

/// The most of one thing that is bought at once, and the most magic points that are added to a spell.
pub const MOST: i32 = 100;

/// Each is the name of a field, whose value is what it is done with.
const VERBS: [&str; 13] =
    ["check", "attack", "charge", "act", "cast", "aid", "wear", "doff", "fetch", "wield", "drop", "buy", "sell"];

pub struct Choice {
    pub verb: &'static str,
    pub what: Name,
    pub count: i32,
    pub line: Order,
    has_a_foe: bool,
}

/// What can be done with a thing as it is kept, other than to drop it, and the words for that.
pub fn handling(thing: &Thing, me: &SeatView) -> Option<(&'static str, &'static str)> {
    match thing.kept {
        Kept::Stowed => Some(("fetch", "Take out")),
        Kept::Worn => Some(("doff", "Take off")),
        Kept::Doffed => Some(("wear", "Put on")),
        // In a fight, a weapon is chosen with the blow.
        Kept::Sheathed if me.turn.is_none() => Some(("wield", "Wield")),
        _ => None,
    }
}

/// Whom they can cast a spell at, other than themselves.
pub fn marks(me: &SeatView) -> impl Iterator<Item = Name> {
    me.companions.iter().chain(me.turn.iter().flat_map(|turn| turn.targets.iter().chain(&turn.charges))).copied()
}

/// What they can cast a spell on.
pub fn vessels(me: &SeatView) -> impl Iterator<Item = Name> {
    me.things.iter().map(|thing| thing.name).chain(me.characteristics.names())
}

fn forbidden() -> Trouble {
    Trouble::new(StatusCode::FORBIDDEN, "you cannot do that now")
}

/// The one of some names that a field has, if it has anything.
fn among(sent: &Order, field: &str, names: impl IntoIterator<Item = Name>) -> Served<Option<Name>> {
    sent.field(field)
        .map(|typed| names.into_iter().find(|name| name.as_str() == typed).ok_or_else(forbidden))
        .transpose()
}

fn number(sent: &Order, field: &str, most: i32) -> Served<Option<i32>> {
    Ok(sent.field(field).map(|typed| whole(typed, 1..=most)).transpose()?)
}

async fn offered(verb: &str, me: &SeatView, table: &Table) -> Served<Vec<Name>> {
    let things = |can: &dyn Fn(&Thing) -> bool| me.things.iter().filter(|it| can(it)).map(|it| it.name).collect();
    Ok(match verb {
        "check" => me.skills.names().chain(me.untried.names()).collect(),
        "attack" => me.turn.iter().flat_map(|turn| &turn.targets).copied().collect(),
        "charge" => me.turn.iter().flat_map(|turn| &turn.charges).copied().collect(),
        "act" => me.turn.iter().flat_map(|turn| &turn.acts).map(|act| Name::new(act)).collect(),
        _ if !me.is_free() => Vec::new(),
        "cast" => me.spells.names().collect(),
        "aid" => me.companions.iter().copied().chain([me.name]).collect(),
        "buy" => super::market::wares(table, me, "").await?.into_iter().map(|ware| ware.name).collect(),
        "sell" => things(&|_| me.market.is_some()),
        "drop" => things(&|_| true),
        _ => things(&|thing| handling(thing, me).is_some_and(|(open, _)| open == verb)),
    })
}

impl Choice {
    pub async fn read(table: &Table, me: &SeatView, sent: &Order) -> Served<Self> {
        let verb = VERBS.into_iter().find(|verb| sent.field(verb).is_some()).ok_or_else(forbidden)?;
        let what = among(sent, verb, offered(verb, me, table).await?)?.ok_or_else(forbidden)?;
        let (who, plain) = (me.name.as_str(), Order::of([verb, me.name.as_str(), what.as_str()]));
        let had = me.things.iter().find(|thing| thing.name == what).filter(|_| verb != "buy");
        let count = number(sent, "count", had.map_or(MOST, |it| it.count.try_into().unwrap_or(MOST)))?.unwrap_or(1);
        let at = among(sent, "at", marks(me))?;
        let line = match verb {
            "attack" | "charge" => Order::of(["attack", who, what.as_str()])
                .maybe("word", (verb == "charge").then_some("--charge"))
                .maybe("--with", among(sent, "with", me.turn.iter().flat_map(|turn| turn.weapons.clone()))?),
            "cast" => plain
                .maybe("word", at)
                .maybe("--points", number(sent, "points", me.spells[what].points)?)
                .maybe("--boost", number(sent, "boost", MOST)?)
                .maybe("--on", among(sent, "on", vessels(me))?),
            "wield" => Order::of(["set", who, "tactics.weapon", what.as_str()]),
            "drop" | "buy" | "sell" => Order::of([verb, who, &count.to_string(), what.as_str()]),
            _ => plain,
        };
        let total = sent.field("total").filter(|_| ["check", "attack", "charge", "cast", "aid"].contains(&verb));
        total.map(|total| Dice::die(100).read_total(total)).transpose().map_err(Fault::new)?;
        let has_a_foe = me.turn.is_some() || at.is_some_and(|at| !me.companions.contains(&at));
        Ok(Self { verb, what, count, line: line.maybe("--dice", total), has_a_foe })
    }

    /// Why it cannot be done, if a player may know. A forecast fails only where the director objects, and the director
    /// sees no condition, so no poison and no timer. It does see foes' sheets.
    pub async fn objection(&self, table: &Table) -> Option<Fault> {
        if self.has_a_foe {
            return None;
        }
        let question = self.line.clone().without_rolls().after(["odds", "--trials", "1"]);
        let trouble = table.ask(question).await.err().filter(|trouble| trouble.status == StatusCode::BAD_REQUEST)?;
        // What follows the cause is a cure, which is the game master's to give.
        let cause = crate::syntax::cause(&trouble.fault.message).to_string();
        // They may be in a fight that they know nothing of.
        let in_the_open = table.read(|campaign| Ok(campaign.state()?.world.fight.is_none())).await.ok()?;
        in_the_open.then(|| Fault::new(cause))
    }

    /// What is said when the rules refuse it, since their own reason may name a secret.
    pub fn excuse(&self) -> &'static str {
        match self.verb {
            "cast" => "that cannot be cast now; see that you have the magic points, or ask the game master",
            "aid" => "there is no wound there that you can help now",
            _ => "that cannot be done now; ask the game master",
        }
    }
}
