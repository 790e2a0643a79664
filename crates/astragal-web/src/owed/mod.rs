//! Actions that wait for real dice. Nothing is kept of one but the totals given so far: it is rehearsed on a copy to
//! see which rolls it wants, and played once it wants no more.

mod list;

use astragal_campaign::grammar::{Command, Deed};
use astragal_campaign::journal::Played;
use astragal_campaign::{Answer, Campaign, answer};
use astragal_dice::Dice;
use astragal_dice::chance::Made;
use astragal_rules::{Fault, Result, ensure, fault};

pub use self::list::{calls_on, routes};
use crate::guard::Token;
use crate::order::Order;
use crate::table::{Table, lock};
use crate::trouble::Served;

/// After this many, the program rolls the rest.
const MOST_GIVEN: usize = 100;
const MOST_WAITING: usize = 12;
/// Leaves a roll to the program, as it does after `--dice`.
const OURS: &str = "_";

#[derive(Clone)]
pub struct Waiting {
    id: String,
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
            let secret = world.has_a_secret_in(&roll.purpose, campaign.rules())
                || events.iter().any(|event| event.secret && event.who.is_some_and(|who| who.as_str() == roll.who));
            self.owed.push(match before.iter().find(|debt| alike(&debt.roll, &roll)) {
                Some(debt) => Debt { secret: secret || debt.secret, ..debt.clone() },
                None => Debt { id: Token::new().to_string(), roll, secret, sent: !secret },
            });
        }
        Ok(dice)
    }

    /// Plays it if no roll is owed, or if the program is to `finish` them.
    fn settle(&mut self, finish: bool, campaign: &mut Campaign) -> Result<Option<Played>> {
        let dice = self.rehearse(campaign)?;
        let is_ready = finish || self.owed.is_empty() || self.given.len() >= MOST_GIVEN;
        is_ready.then(|| self.play(&dice, campaign)).transpose()
    }

    /// Whether that is its own id, or that of a roll which it is owed.
    fn has(&self, id: &str) -> bool {
        self.id == id || self.owed.iter().any(|debt| debt.id == id)
    }
}

impl Table {
    /// Starts an action whose rolls are to be asked for.
    pub fn await_dice(&self, order: Order, campaign: &mut Campaign) -> Result<Answer> {
        ensure!(
            lock(&self.waiting).len() < MOST_WAITING,
            "{MOST_WAITING} actions are waiting for their dice already; finish one or call it off first"
        );
        let is_single = matches!(order.line()?.0.command, Some(Command::Deed(Deed::Act(_) | Deed::Roll(_))));
        ensure!(is_single, "that cannot wait for dice here; give the totals with --dice");
        let typed = order.clone().without_rolls().line()?.1;
        let mut waiting = Waiting { id: Token::new().to_string(), order, typed, given: Vec::new(), owed: Vec::new() };
        let played = waiting.settle(false, campaign)?;
        lock(&self.waiting).extend(played.is_none().then_some(waiting));
        self.announce();
        Ok(played.map_or(Answer::Said { text: vec!["Waiting for the dice.".to_owned()] }, Answer::Played))
    }

    /// Takes the total of a roll, from the player of `roller` or else from the game master.
    pub async fn give_roll(&self, order: &Order, roller: Option<&'static str>) -> Served<Option<Played>> {
        let (id, total) =
            (order.field("id").unwrap_or_default().to_owned(), order.field("total").unwrap_or(OURS).to_owned());
        self.carry_on(id.clone(), false, move |waiting| {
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

    /// Changes the action that has an id, and plays it if it is then ready.
    async fn carry_on(
        &self,
        id: String,
        finish: bool,
        change: impl FnOnce(&mut Waiting) -> Result<()> + Send + 'static,
    ) -> Served<Option<Played>> {
        let table = self.clone();
        self.hold(move |campaign| {
            // It is rehearsed on a copy, so that no page waits for the list meanwhile.
            let found = lock(&table.waiting).iter().cloned().enumerate().find(|(_, waiting)| waiting.has(&id));
            let (at, mut waiting) = found.ok_or_else(|| fault!("that roll has been made already"))?;
            change(&mut waiting)?;
            let played = waiting.settle(finish, campaign);
            match played {
                Ok(None) => lock(&table.waiting)[at] = waiting,
                _ => drop(lock(&table.waiting).remove(at)),
            }
            table.announce();
            // The cause may name a secret, and the last total may have come from a player.
            played.map_err(|_| fault!("things have changed, so that the action can no longer be played"))
        })
        .await
    }
}
