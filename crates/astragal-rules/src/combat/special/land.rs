//! A hit's way to the flesh: its damage, where it falls, and what stops it.

use astragal_dice::Dice;
use astragal_dice::chance::{Ask, Chance, Log};

use super::{Does, Landed, Specials, Won};
use crate::amount::bounded;
use crate::checks::Standing;
use crate::combat::bout::Flags;
use crate::combat::change::Change;
use crate::combat::play::{Play, Voice};
use crate::combat::swing::Swing;
use crate::combat::{Arms, Attack, Report};
use crate::formula::ratio;
use crate::wounds::Site;
use crate::{Name, seen};

impl<C: Chance, L: Log<Report>> Play<'_, C, L> {
    pub(super) fn land(
        &mut self,
        attack: &Attack,
        swing: &Swing,
        won: &Won,
        parry: Option<u8>,
        roll: Standing,
        specials: &Specials,
    ) -> Landed {
        let (arena, &Attack { by, at, location: wanted, .. }) = (self.arena, attack);
        let mine = |does| if won.winner == by { won.count(does) } else { 0 };
        let suffered = arena.traits(at).flat_map(|it| it.suffers.iter());
        let rungs =
            suffered.filter(|(harm, _)| swing.arms(arena).effects.contains(harm)).map(|(_, rungs)| *rungs).max();
        let moved = rungs
            .zip(arena.rules.magic.die_steps.as_ref())
            .map(|(rungs, steps)| steps.moved(swing.dice(arena), rungs.into()));
        let plain = moved.as_ref().unwrap_or(swing.dice(arena));
        if moved.is_some() {
            self.say(at, |me| format!("Against {me} the weapon does {plain}."));
        }
        let dice = (mine(Does::Maximise) > 0).then(|| maximised(plain, mine(Does::Maximise)));
        let (dice, ask) = (dice.as_ref().unwrap_or(plain), Ask { who: self.name(by), purpose: &"damage" });
        let own = (0..=mine(Does::Impale)).map(|_| bounded(self.chance.roll(ask, dice))).max().unwrap_or(0);
        let own = self.gamble_on_damage(attack, dice, own);
        let force = swing.add_bonuses(arena, (own, dice), self.chance, &mut Voice(by, self.log));
        if mine(Does::DamageWeapon) > 0 {
            return Landed { force, ..Landed::default() };
        }
        let site = match mine(Does::ChooseLocation) {
            0 => swing.roll_site(arena, self.chance),
            _ => wanted.map_or_else(|| self.weakest(at, |_| true), Site::At),
        };
        let near = |other| arena.adjoins(at, site, other);
        let site = match mine(Does::ShiftLocation) {
            0 => site,
            _ => wanted.filter(|it| near(*it)).map_or_else(|| self.weakest(at, near), Site::At),
        };

        let times = arena.named(attack).filter_map(|it| it.wards).max().unwrap_or(1);
        let ward = self.of(at).grip().parry[1]
            .filter(|item| self.of(at).has(Flags::WARDING) && arena.wards(at, (*item, times), site));
        let mut damage = force;
        if let Some(item) = parry.filter(|_| mine(Does::CircumventParry) == 0).or(ward) {
            let smaller = self.size_of(swing) - self.parry_size(swing, item, specials);
            let enhanced = won.winner == at && won.has(Does::EnhanceParry);
            damage = if enhanced { 0 } else { specials.parried.given(&[ratio(force), ratio(smaller)]) };
            self.say(at, |me| {
                let how = if damage == 0 { "stops it all".to_owned() } else { format!("lets {damage} through") };
                (
                    format!("{me}'s {} {how}.", arena.arms(at, item).0.name),
                    seen!(
                        "{}'s {} {}.",
                        me,
                        arena.arms(at, item).0.name,
                        if damage == 0 { "stops it all" } else { "cannot stop it all" }
                    ),
                )
            });
        }
        damage = swing.past_cover(arena, site, damage, &mut Voice(by, self.log));
        let is_past_guard = damage > 0;
        if is_past_guard && swing.overcomes_ward(arena, damage, self.chance, &mut Voice(by, self.log)) {
            let mut layers = swing.armour(arena, site, self.chance);
            layers.sort_unstable_by_key(|points| -points);
            let armour: i32 = layers.iter().skip(mine(Does::BypassArmour)).sum();
            damage = (damage - armour).max(0);
            if armour > 0 {
                self.say(at, |me| {
                    (
                        format!("{me}'s armour over the {site} stops {armour}."),
                        seen!(
                            "{}'s armour over the {} takes {}.",
                            me,
                            site,
                            if damage == 0 { "it all" } else { "some of it" }
                        ),
                    )
                });
            }
            damage -= if mine(Does::Sunder) > 0 { self.sunder(at, site, damage) } else { 0 };
            self.wound(at, site, damage, false, Some(roll));
        } else {
            damage = 0;
        }
        let ignites = swing.wield().edge.ignites;
        if ignites > 0 && is_past_guard && !(damage > 0 && mine(Does::Impale) > 0) {
            self.change(at, Change::Kindle(site, ignites));
        }
        if arena.combat().knockback.as_ref().is_some_and(|knockback| knockback.always) {
            self.knock_back(at, force);
        }
        Landed { site, force, damage }
    }

    fn size_of(&self, swing: &Swing) -> i32 {
        let spent = swing.band.map_or(0, |band| self.arena.combat().missiles.bands[usize::from(band)].force);
        swing.arms(self.arena).size + i32::from(swing.impetus[0]) + spent
    }

    fn parry_size(&self, swing: &Swing, item: u8, specials: &Specials) -> i32 {
        let (arena, seat) = (self.arena, swing.at.seat);
        let (held, arms) = arena.arms(seat, item);
        let has =
            |arms: &Arms, effect: Option<Name>| i32::from(effect.is_some_and(|effect| arms.effects.contains(&effect)));
        let bare = arena.traits(seat).filter_map(|it| it.parries_unarmed).filter(|_| arms.natural).max();
        let held_back: i32 =
            arena.traits(seat).map(|it| it.holding_back).filter(|_| !self.of(seat).has(Flags::ATTACKED)).sum();
        let whipped = if held.is_shield { has(swing.arms(arena), specials.flexible) } else { 0 };
        arms.size.max(bare.unwrap_or(0)) + held_back + has(arms, specials.entrapping) - whipped
    }
}

/// The dice with some of them showing their most.
fn maximised(dice: &Dice, some: usize) -> Dice {
    let changed = dice.split_first().and_then(|(count, sides, rest)| {
        let some = count.min(some as u32);
        let most = Dice::constant(i64::from(some) * i64::from(sides));
        Dice::die(sides).times(count - some).ok()?.plus(&most).ok()?.plus(&rest).ok()
    });
    changed.unwrap_or_else(|| dice.clone())
}
