//! Flame that is breathed over everyone in a cone.

use astragal_dice::chance::{Ask, Chance, Log};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::amount::bounded;
use crate::characters::SkillName;
use crate::checks::Standing;
use crate::combat::bout::Flags;
use crate::combat::change::Change;
use crate::combat::play::Play;
use crate::combat::swing::Swing;
use crate::combat::{Arena, Attack, Bout, Harm, Report};
use crate::formula::{Formula, ratio};
use crate::wounds::{OfDamage, Site};
use crate::{Figure, Outcome, seen};

#[derive(Debug, Deserialize, JsonSchema)]
pub struct Breath {
    /// How far the cone reaches, in metres.
    pub length: Formula,
    /// How wide the cone gets, in metres, which is how many it can catch.
    pub width: Formula,
    /// What is left of the damage for someone who evades.
    pub evaded: Formula<OfDamage>,
    /// The skill rolled for each breath after the first, a grade harder each time, to avoid a class of fatigue.
    pub strain: SkillName,
}

impl Arena {
    fn breath(&self) -> Option<&Breath> {
        self.combat().special.as_ref()?.breath.as_ref()
    }
}

impl Bout {
    /// The length and the width of someone's breath.
    fn cone(&self, arena: &Arena, seat: usize) -> [i32; 2] {
        let measure = |me: Figure| arena.breath().map(|it| [&it.length, &it.width].map(|size| size.of(me, &[])));
        self.fighters[seat].body.kit.look(arena, measure).unwrap_or([-1, 0])
    }

    /// The foes whom a breath would catch.
    pub(in crate::combat) fn in_the_cone(&self, arena: &Arena, seat: usize) -> impl Iterator<Item = usize> {
        let [length, width] = self.cone(arena, seat);
        let mut foes: Vec<_> = self.foes(arena, seat).filter(|foe| self.distance(seat, *foe) <= length).collect();
        foes.sort_by_key(|foe| (self.distance(seat, *foe), Some(*foe) != self.target(arena, seat)));
        foes.into_iter().take(width.max(1) as usize)
    }

    /// A breath that they have not yet used, and that reaches so far.
    pub(in crate::combat) fn fresh_breath(&self, arena: &Arena, seat: usize, distance: i32) -> Option<u8> {
        let weapon = arena.fighters[seat].breath?;
        let used = self.fighters[seat].stance.thrown[arena.arms(seat, weapon).0.sheaf?];
        (used == 0 && distance <= self.cone(arena, seat)[0]).then_some(weapon)
    }
}

impl<C: Chance, L: Log<Report>> Play<'_, C, L> {
    pub fn try_breath(&mut self, attack: &Attack, weapon: u8) -> Outcome {
        let [length, width] = self.bout.cone(self.arena, attack.by);
        let is_far = |foe: &usize| self.bout.distance(attack.by, *foe) > length;
        if self.arena.breath().is_none() {
            self.refuse(attack.by, "cannot breathe on anyone under these rules")
        } else if attack.also.iter().chain([&attack.at]).any(is_far) || attack.also.len() >= width.max(1) as usize {
            self.refuse(
                attack.by,
                &format!("has a cone {length} m long and {width} m wide, with room for one in each metre"),
            )
        } else {
            self.breathe(attack, weapon)
        }
    }

    /// Its outcome is the level of the attack.
    pub fn breathe(&mut self, attack: &Attack, weapon: u8) -> Outcome {
        let (arena, by) = (self.arena, attack.by);
        let (held, [length, width]) = (arena.arms(by, weapon).0, self.bout.cone(arena, by));
        let at = |at: &usize| Attack { at: *at, ..attack.clone() };
        let swings = [&attack.at].into_iter().chain(&attack.also).map(|foe| self.bout.swing(arena, &at(foe), weapon));
        let swings: Vec<_> = swings.collect();
        self.use_whole_turn(by);
        let (throw, level, roll) = self.roll_attack(attack, &swings[0], swings[0].chances[0]);
        self.say(by, |me| {
            (
                format!("{me}'s {}, {length} m by {width} m ({}): {throw}: {level}.", held.name, swings[0].chances[0]),
                seen!("{} breathes {}: {}.", me, held.name, level),
            )
        });
        if arena.rules.checks.levels[level].succeeds {
            let damage = bounded(self.chance.roll(Ask { who: self.name(by), purpose: &"damage" }, &held.dice));
            self.say(by, |_| format!("Damage: {damage} ({}), to every location.", held.dice));
            let burns: Vec<_> = swings.iter().flat_map(|swing| self.scorch(swing, damage, roll)).collect();
            for (kindling, (seat, site, damage)) in arena.rules.hazards.fire.kindling.iter().cycle().zip(burns) {
                self.change(seat, Change::Kindle(site, kindling.flash.given(&[ratio(damage)])));
            }
        }
        if let Some((sheaf, breath)) = held.sheaf.zip(arena.breath()) {
            let used = self.of(by).stance.thrown[sheaf];
            self.stance(by).thrown[sheaf] = used.saturating_add(1);
            if used > 0 && self.contend(by, std::iter::once(breath.strain.0), i32::from(used) - 1).is_none() {
                self.change(by, Change::Strain);
            }
        }
        level.as_str()
    }

    /// Who is burnt, where, and for how much.
    fn scorch(&mut self, swing: &Swing, mut damage: i32, roll: Standing) -> Vec<(usize, Site, i32)> {
        let (arena, seat) = (self.arena, swing.at.seat);
        if swing.at.look(arena, |me| me.is_spared(Harm::Fire)) {
            self.say(seat, |me| seen!("Fire does {} no harm.", me));
            return Vec::new();
        }
        if let Some(breath) = arena.breath().filter(|_| swing.guard.is_some()) {
            let (throw, level, theirs) = self.roll_defence(swing, swing.chances[1], None);
            let evades = arena.rules.checks.levels[level].succeeds && theirs > roll;
            damage = if evades { breath.evaded.given(&[ratio(damage)]) } else { damage };
            self.say(seat, |_| swing.defence_in_words(arena, swing.chances[1], throw, level));
            self.say(seat, |me| format!("Of the damage, {damage} reaches {me}."));
            self.bout.fighters[seat].spend();
            if !self.keeps_feet(seat, arena.rules.checks.levels[level].succeeds) {
                self.set(seat, Flags::PRONE, true);
            }
        }
        let mut sites: Vec<_> = swing.at.look(arena, |me| me.body().names().map(Site::At).collect());
        // Any luck is better spent on the trunk than on a limb.
        sites.sort_by_key(
            |site| matches!(site, Site::At(at) if arena.part(seat, *at).walks || arena.part(seat, *at).holds),
        );
        let mut burns = Vec::new();
        for site in if sites.is_empty() { vec![Site::General] } else { sites } {
            let armour: i32 = swing.armour(arena, site, self.chance).iter().sum();
            self.wound(seat, site, damage - armour, false, Some(roll));
            burns.extend((damage > armour).then_some((seat, site, damage - armour)));
        }
        burns
    }
}
