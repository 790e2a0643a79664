//! Nets, chains and the like: what they catch, and what gets someone out of them.

use astragal_dice::chance::{Chance, Log};

use super::{Does, Won};
use crate::checks::Standing;
use crate::combat::bout::Flags;
use crate::combat::play::Play;
use crate::combat::swing::Swing;
use crate::combat::ties::Bond;
use crate::combat::{Attack, Report};
use crate::seen;
use crate::wounds::Site;

impl<C: Chance, L: Log<Report>> Play<'_, C, L> {
    /// The loser is caught where the blow was `struck`, or with no blow, where the dice say.
    pub(super) fn entangle(&mut self, swing: &Swing, won: &Won, struck: Site) {
        let (arena, seat) = (self.arena, won.loser);
        let kit = self.of(seat).body.kit.clone();
        let site = match struck {
            Site::At(_) if won.strikes => struck,
            _ => kit.act(arena, self.chance, |actor| actor.roll_location()),
        };
        let weapon_arm = kit.look(arena, |me| me.weapon_arm().map(Site::At));
        let part = if let Site::At(location) = site { Some(arena.part(seat, location)) } else { None };
        let (flags, says) = match part {
            Some(_) if Some(site) == weapon_arm => (Flags::GRIP_CAUGHT, "cannot use their weapon"),
            Some(part) if part.holds => (Flags::ARM_CAUGHT, "cannot use it"),
            Some(part) if part.walks => (Flags::HELD, "cannot move"),
            _ => (Flags::WRAPPED, "finds everything harder"),
        };
        self.set(seat, flags | Flags::ENTANGLED, true);
        self.say(seat, |me| seen!("{} is entangled by the {}, and {}.", me, site, says));
        if swing.band.is_none() {
            self.bout.tie(arena, won.winner, seat, Bond::Tugging(won.roll.rank, won.roll.face));
        }
    }

    /// Trips a foe with no roll to attack.
    pub fn pull_down(&mut self, seat: usize, foe: usize, roll: Standing) {
        let effects = self.arena.combat().special.iter().flat_map(|specials| specials.effects.iter());
        let (won, other) = (Won::new([seat, foe], None, roll, false), self.name(foe));
        self.say(seat, |me| seen!("{} tries to pull {} down.", me, other));
        for (name, effect) in effects.filter(|(_, effect)| effect.does == Does::Trip).take(1) {
            if self.succumbs(&Attack::plain(seat, foe), &won, name, effect) {
                self.manage(foe, Flags::PRONE, true, "falls prone");
            }
        }
    }

    pub fn work_free(&mut self, seat: usize) {
        let caught = Flags::GRIP_CAUGHT | Flags::ARM_CAUGHT | Flags::WRAPPED;
        self.set(seat, Flags::HELD | Flags::ENTANGLED | caught, false);
    }

    /// Someone has got the better of a foe's weapon, which frees them if they were caught.
    pub(super) fn cut_free(&mut self, seat: usize) {
        if self.of(seat).has(Flags::ENTANGLED) {
            self.work_free(seat);
            self.say(seat, |me| seen!("{} gets free.", me));
        }
    }
}
