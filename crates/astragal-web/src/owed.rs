//! An action that waits for real dice. Nothing is kept of it but the totals given so far: it is rehearsed on a copy to
//! see which rolls it wants, and played once it wants no more.

use astragal_campaign::grammar::{Command, Deed};
use astragal_campaign::journal::Played;
use astragal_campaign::view::undiagnosed;
use astragal_campaign::{Answer, Campaign, answer};
use astragal_dice::Dice;
use astragal_dice::chance::Made;
use astragal_rules::{Fault, Result, ensure, fault};
use axum::extract::State;
use maud::{Markup, html};

use crate::form::{button_to, hidden, outcome};
use crate::guard::Token;
use crate::order::Order;
use crate::table::{Table, lock};
use crate::trouble::{Served, complaint};

/// After this many, the program rolls the rest.
const MOST_GIVEN: usize = 100;
/// Leaves a roll to the program, as it does after `--dice`.
const OURS: &str = "_";

pub(crate) struct Waiting {
    order: Order,
    typed: String,
    given: Vec<(Made, String)>,
    owed: Vec<Debt>,
}

#[derive(Clone)]
struct Debt {
    id: String,
    roll: Made,
    /// What it is for could give away a diagnosis, a foe, or some other secret that befalls them.
    secret: bool,
    sent: bool,
}

/// A roll as the player who owes it sees it.
pub(crate) struct Call {
    pub id: String,
    pub dice: String,
    pub purpose: Option<String>,
}

fn alike(a: &Made, b: &Made) -> bool {
    (&a.who, &a.purpose, &a.dice) == (&b.who, &b.purpose, &b.dice)
}

impl Waiting {
    fn play(&self, dice: &[String], campaign: &mut Campaign) -> Result<Played> {
        let (mut line, _) = self.order.line()?;
        (line.options.ask, line.options.dice) = (false, dice.to_vec());
        match answer(line, self.typed.clone(), campaign, &mut self.order.clone())? {
            Answer::Played(played) => Ok(played),
            _ => Err(fault!("only a single action can wait for dice")),
        }
    }

    /// Puts the totals in the order that they are wanted in, and finds the next roll that each character owes.
    fn rehearse(&mut self, campaign: &Campaign) -> Result<Vec<String>> {
        // In a fight each roll hangs on the one before, whoever makes it.
        let world = campaign.state()?.world;
        let in_turn = world.fight.is_some();
        let (mut given, mut dice, mut owed) =
            (self.given.clone(), self.order.line()?.0.options.dice, Vec::<Made>::new());
        let entry = 'rehearsal: loop {
            let mut copy = campaign.rehearsal()?;
            let played = self.play(&dice, &mut copy)?;
            let mut unsettled = 0;
            for roll in played.rolls.into_iter().skip(dice.len()) {
                let must_wait = owed.iter().any(|debt| in_turn || debt.who == roll.who);
                if let Some(at) = given.iter().position(|(made, _)| !must_wait && alike(made, &roll)) {
                    dice.extend(std::iter::repeat_n(OURS.to_owned(), unsettled).chain([given.remove(at).1]));
                    continue 'rehearsal;
                }
                unsettled += 1;
                owed.extend((!must_wait).then_some(roll));
            }
            break copy.journal(None, i64::from(played.entry.is_some()))?.pop();
        };
        let (events, before) = (entry.map(|entry| entry.events).unwrap_or_default(), std::mem::take(&mut self.owed));
        for roll in owed {
            let secret = undiagnosed(&roll.purpose, campaign.rules()) != roll.purpose
                || world.members.values().any(|it| it.sheet.npc && roll.purpose.contains(it.sheet.name.as_str()))
                || events.iter().any(|event| event.secret && event.who.is_some_and(|who| who.as_str() == roll.who));
            self.owed.push(match before.iter().find(|debt| alike(&debt.roll, &roll)) {
                Some(debt) => Debt { secret: secret || debt.secret, ..debt.clone() },
                None => Debt { id: Token::new().to_string(), roll, secret, sent: !secret },
            });
        }
        Ok(dice)
    }

    /// Plays it if no roll is owed, or if the program is to `finish` them.
    fn settle(mut self, finish: bool, campaign: &mut Campaign, slot: &mut Option<Self>) -> Result<Option<Played>> {
        let dice = self.rehearse(campaign)?;
        if finish || self.owed.is_empty() || self.given.len() >= MOST_GIVEN {
            return self.play(&dice, campaign).map(Some);
        }
        *slot = Some(self);
        Ok(None)
    }
}

impl Table {
    /// Starts an action whose rolls are to be asked for.
    pub(crate) fn await_dice(&self, order: Order, campaign: &mut Campaign) -> Result<Answer> {
        let slot = &mut *lock(&self.waiting);
        ensure!(slot.is_none(), "another action is waiting for its dice; finish it or call it off first");
        let is_single = matches!(order.line()?.0.command, Some(Command::Deed(Deed::Act(_) | Deed::Roll(_))));
        ensure!(is_single, "that cannot wait for dice here; give the totals with --dice");
        let typed = order.clone().without_rolls().line()?.1;
        let played = Waiting { order, typed, given: Vec::new(), owed: Vec::new() }.settle(false, campaign, slot)?;
        self.announce();
        Ok(played.map_or(Answer::Said { text: vec!["Waiting for the dice.".to_owned()] }, Answer::Played))
    }

    /// Takes the total of a roll, from the player of `roller` or else from the game master.
    pub(crate) async fn give_roll(&self, order: &Order, roller: Option<&'static str>) -> Served<Option<Played>> {
        let (id, total) =
            (order.field("id").unwrap_or_default().to_owned(), order.field("total").unwrap_or(OURS).to_owned());
        self.carry_on(false, move |waiting| {
            let theirs = |debt: &Debt| debt.id == id && roller.is_none_or(|name| debt.sent && debt.roll.who == name);
            let at = waiting.owed.iter().position(theirs).ok_or_else(|| fault!("that roll has been made already"))?;
            if total != OURS {
                Dice::parse_with(&waiting.owed[at].roll.dice, &[])
                    .map_err(Fault::new)?
                    .read_total(&total)
                    .map_err(Fault::new)?;
            }
            waiting.given.push((waiting.owed.remove(at).roll, total));
            Ok(())
        })
        .await
    }

    async fn carry_on(
        &self,
        finish: bool,
        change: impl FnOnce(&mut Waiting) -> Result<()> + Send + 'static,
    ) -> Served<Option<Played>> {
        let table = self.clone();
        self.hold(move |campaign| {
            let slot = &mut *lock(&table.waiting);
            change(slot.as_mut().ok_or_else(|| fault!("no roll is owed any more"))?)?;
            let played = slot.take().map_or(Ok(None), |waiting| waiting.settle(finish, campaign, slot));
            table.announce();
            // The cause may name a secret, and the last total may have come from a player.
            played.map_err(|_| fault!("things have changed, so that the action can no longer be played"))
        })
        .await
    }

    pub(crate) fn calls_on(&self, name: &str) -> Vec<Call> {
        let waiting = lock(&self.waiting);
        let theirs = waiting.iter().flat_map(|it| &it.owed).filter(|debt| debt.sent && debt.roll.who == name);
        let call = |Debt { id, roll, secret, .. }: &Debt| Call {
            id: id.clone(),
            dice: roll.dice.clone(),
            purpose: (!secret).then(|| roll.purpose.clone()),
        };
        theirs.map(call).collect()
    }
}

/// A place for a total, and a button that gives it, or has it rolled if there is none.
pub(crate) fn total_form(path: &str, id: &str, dice: &str) -> Markup {
    button_to(
        path,
        html! { span.if-empty { "Roll it" } span.if-typed { "Enter" } },
        html! {
            (hidden("id", id))
            input.total name="total" inputmode="numeric" placeholder=(dice) aria-label={ "Total of " (dice) } autocomplete="off";
        },
    )
}

/// The rolls that are owed, which stand above every page of the game master's.
pub(crate) async fn list(State(table): State<Table>) -> Served {
    crate::table::aside(move || {
        let waiting = lock(&table.waiting);
        let Some(waiting) = &*waiting else { return Ok(html! {}) };
        Ok(html! {
            section.owed.panel aria-label="Rolls owed" {
                div.row.spread {
                    h2 { "Rolls owed for " q { (waiting.typed) } }
                    div { (button_to("/owed/finish", "Roll all the rest", html! {})) " " (button_to("/owed/cancel", "Call it off", html! {})) }
                }
                @for Debt { id, roll, secret, sent } in &waiting.owed {
                    div.row id={ "debt-" (id) } {
                        span.what { b { (roll.who) } " " (roll.purpose) @if *secret { " " span.tag { "secret" } } }
                        (total_form("/owed/give", id, &roll.dice))
                        @if table.is_seated(&roll.who) {
                            @if *sent { span.hint { "Sent to their phone" } }
                            @else { (button_to("/owed/send", "Send, without the reason", hidden("id", id))) }
                        }
                    }
                }
            }
        })
    })
    .await
}

fn told(order: &Order, played: Served<Option<Played>>) -> Markup {
    outcome(
        order,
        match played {
            Ok(played) => crate::answers::lines(&played.map(|it| it.text).unwrap_or_default()),
            Err(trouble) => complaint(&trouble.fault),
        },
    )
}

pub(crate) async fn give(State(table): State<Table>, order: Order) -> Markup {
    told(&order, table.give_roll(&order, None).await)
}

pub(crate) async fn finish(State(table): State<Table>, order: Order) -> Markup {
    told(&order, table.carry_on(true, |_| Ok(())).await)
}

pub(crate) async fn send(State(table): State<Table>, order: Order) -> Markup {
    let id = order.field("id").unwrap_or_default().to_owned();
    let sent = table.carry_on(false, move |waiting| {
        waiting.owed.iter_mut().for_each(|debt| debt.sent |= debt.id == id);
        Ok(())
    });
    told(&order, sent.await)
}

pub(crate) async fn cancel(State(table): State<Table>, order: Order) -> Markup {
    *lock(&table.waiting) = None;
    table.announce();
    outcome(&order, html! {})
}
