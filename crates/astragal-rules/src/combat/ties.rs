//! What binds one fighter to another, such as a weapon left in a wound, and what undoes it.

use astragal_dice::chance::{Ask, Chance, Log};
use serde::{Deserialize, Serialize};

use super::bout::Flags;
use super::play::Play;
use super::{Arena, Bout, Report};
use crate::amount::bounded;
use crate::checks::Standing;
use crate::formula::ratio;
use crate::wounds::Site;
use crate::{Name, seen};

/// Fighters are known by their ids, since seats change as others come in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub(super) struct Tie {
    by: u32,
    foe: u32,
    bond: Bond,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Bond {
    /// The foe's next use of this special effect will be turned against them.
    Counter(Name),
    Lodged {
        weapon: Name,
        site: Site,
    },
    /// The foe's further blows this round can be dodged for no action.
    Dodging,
    /// They have just entangled the foe with a roll of this rank and face, and can pull on that with their next turn.
    Tugging(i32, i64),
    /// The foe is inside them.
    Swallowed,
    /// They have a spell ready, and are their own foe.
    Holding(Name),
}

impl Tie {
    fn new(arena: &Arena, by: usize, foe: usize, bond: Bond) -> Self {
        Self { by: arena.fighters[by].id, foe: arena.fighters[foe].id, bond }
    }
}

/// A weapon in a wound.
#[derive(Clone, Copy)]
pub(super) struct Lodging {
    pub by: usize,
    pub foe: usize,
    weapon: u8,
    site: Site,
}

impl Bout {
    pub(super) fn is_tied(&self, arena: &Arena, by: usize, foe: usize, bond: Bond) -> bool {
        self.ties.contains(&Tie::new(arena, by, foe, bond))
    }

    pub(super) fn tie(&mut self, arena: &Arena, by: usize, foe: usize, bond: Bond) {
        let tie = Tie::new(arena, by, foe, bond);
        if let Err(at) = self.ties.binary_search(&tie) {
            self.ties.insert(at, tie);
        }
    }

    pub(super) fn untie(&mut self, arena: &Arena, by: usize, foe: usize, bond: Bond) {
        self.ties.retain(|tie| *tie != Tie::new(arena, by, foe, bond));
    }

    /// Each tie, with the seats of who made it and of their foe.
    pub(super) fn bonds(&self, arena: &Arena) -> impl Iterator<Item = (usize, usize, Bond)> {
        self.ties.iter().filter_map(|tie| Some((arena.seat(tie.by)?, arena.seat(tie.foe)?, tie.bond)))
    }

    pub(super) fn end_dodges(&mut self) {
        self.ties.retain(|tie| tie.bond != Bond::Dodging);
    }

    /// Whom they could pull down with this turn, and the roll that the foe would have to beat.
    pub(super) fn tug(&self, arena: &Arena, seat: usize) -> Option<(usize, Standing)> {
        self.bonds(arena).find_map(|(by, foe, bond)| {
            let (Bond::Tugging(rank, face), caught) = (bond, &self.fighters[foe]) else { return None };
            (by == seat && caught.has(Flags::ENTANGLED) && !caught.is_prone()).then_some((foe, Standing { rank, face }))
        })
    }

    /// The moment for that has passed.
    pub(super) fn slacken(&mut self, arena: &Arena, seat: usize) {
        self.ties.retain(|tie| tie.by != arena.fighters[seat].id || !matches!(tie.bond, Bond::Tugging(..)));
    }

    pub(super) fn lodgings(&self, arena: &Arena) -> impl Iterator<Item = Lodging> {
        self.ties.iter().filter_map(|tie| {
            let (Bond::Lodged { weapon, site }, by) = (tie.bond, arena.seat(tie.by)?) else { return None };
            let weapon = arena.fighters[by].weapons.iter().position(|held| held.name == weapon)? as u8;
            Some(Lodging { by, foe: arena.seat(tie.foe)?, weapon, site })
        })
    }

    /// The weapon that they still hold, and that is stuck in a foe.
    pub(super) fn stuck(&self, arena: &Arena, seat: usize) -> Option<Lodging> {
        self.lodgings(arena).find(|it| it.by == seat && arena.arms(seat, it.weapon).1.ranges.is_empty())
    }
}

impl<C: Chance, L: Log<Report>> Play<'_, C, L> {
    /// Draws what follows for some from what has befallen others, once an action is done.
    pub(super) fn settle(&mut self) {
        for seat in 0..self.bout.fighters.len() {
            self.heed_mount(seat);
        }
        for seat in 0..self.bout.fighters.len() {
            self.heed_height(seat);
        }
        for (by, foe, bond) in self.bout.bonds(self.arena).collect::<Vec<_>>() {
            match bond {
                Bond::Swallowed => self.heed_swallowed(by, foe),
                Bond::Holding(_) if !self.of(by).is_in() => self.lose_spell(by),
                _ => {}
            }
        }
    }

    /// Whoever is held by hand is free, once no foe is left beside them.
    pub(super) fn let_go(&mut self) {
        for seat in 0..self.bout.fighters.len() {
            let fighter = self.of(seat);
            if fighter.has(Flags::HELD) && !fighter.has(Flags::ENTANGLED) && !self.bout.is_engaged(self.arena, seat) {
                self.set(seat, Flags::HELD, false);
            }
        }
    }

    /// A weapon comes out of its wound, and does more harm on the way.
    pub(super) fn pull_out(&mut self, Lodging { by, foe, weapon, site }: Lodging) {
        let (arena, (held, arms)) = (self.arena, self.arena.arms(by, weapon));
        self.bout.untie(arena, by, foe, Bond::Lodged { weapon: held.name, site });
        if self.bout.lodgings(arena).all(|other| other.foe != foe) {
            self.stance(foe).hampered = 0;
        }
        self.set(by, Flags::STUCK, self.bout.stuck(arena, by).is_some());
        let Some(specials) = &arena.combat().special else { return };
        let rolled = bounded(self.chance.roll(Ask { who: self.name(by), purpose: &"damage" }, &held.dice));
        let barbed = specials.barbed.is_some_and(|barbs| arms.effects.contains(&barbs));
        let damage = if barbed { rolled } else { specials.pulled_out.given(&[ratio(rolled)]) };
        self.say(foe, |me| {
            (
                format!("The {} comes out of {me}, for {damage} ({rolled} on {}).", held.name, held.dice),
                seen!("The {} comes out of {}.", held.name, me),
            )
        });
        self.wound(foe, site, damage, false, None);
    }
}
