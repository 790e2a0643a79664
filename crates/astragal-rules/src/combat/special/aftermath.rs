//! What special effects do once the damage has been dealt.

use astragal_dice::chance::{Ask, Chance, Log};

use super::{Does, Landed, Special, Specials, Won};
use crate::amount::bounded;
use crate::characters::SkillName;
use crate::combat::bout::Flags;
use crate::combat::change::Change;
use crate::combat::play::{Play, Voice};
use crate::combat::swing::Swing;
use crate::combat::ties::Bond;
use crate::combat::{Attack, Gamble, Report};
use crate::condition::Mark;
use crate::effects::{Effect, Target};
use crate::formula::ratio;
use crate::name::counted;
use crate::wounds::Site;
use crate::{Name, seen};

impl<C: Chance, L: Log<Report>> Play<'_, C, L> {
    /// Where a blow would tell most, among some locations: a vital one with the least between it and a grave wound.
    pub(super) fn weakest(&self, seat: usize, among: impl Fn(Name) -> bool) -> Site {
        self.of(seat).body.look(self.arena, |me| {
            let toughness = |location: &Name| {
                let (part, site) = (me.part(*location), Site::At(*location));
                let worn =
                    me.piece_over(site).map_or(0, |piece| bounded(piece.points.max()) - me.corrosion(piece.item, site));
                (part.walks || part.holds, me.location_hp(*location) + worn + me.natural_armour(site))
            };
            me.body().names().filter(|location| among(*location)).min_by_key(toughness).map_or(Site::General, Site::At)
        })
    }

    /// Damage that has got past armour goes to ruining it first; how much that takes up.
    pub(super) fn sunder(&mut self, seat: usize, site: Site, damage: i32) -> i32 {
        let worn = |me: crate::Figure| {
            me.piece_over(site).map(|piece| (piece.item, bounded(piece.points.max()) - me.corrosion(piece.item, site)))
        };
        let Some((item, points)) = self.of(seat).body.kit.look(self.arena, worn) else { return 0 };
        let lost = damage.min(points).max(0);
        self.change(seat, Change::Mark(Mark::Corroded { item, site }, lost));
        self.say(seat, |me| {
            (
                format!("{me}'s {item} over the {site} loses {lost} of {points} AP."),
                seen!("{}'s {} is split over the {}.", me, item, site),
            )
        });
        lost
    }

    pub(super) fn follow_up(&mut self, attack: &Attack, swing: &Swing, won: &Won, landed: Landed, specials: &Specials) {
        let (arena, &Won { winner, loser, .. }) = (self.arena, won);
        for &(name, effect) in &won.effects {
            let wounded = landed.damage > 0;
            let stands = self.of(loser).is_in();
            match effect.does {
                Does::Arise => self.manage(winner, Flags::PRONE, false, "gets up"),
                Does::SlipFree => {
                    self.work_free(winner);
                    self.say(winner, |me| seen!("{} slips free.", me));
                }
                Does::RapidReload => self.stance(winner).loading = self.of(winner).stance.loading.saturating_sub(1),
                Does::PrepareCounter => self.prepare_counter(attack, swing, won),
                Does::Withdraw => self.fall_back(winner, 1),
                Does::HitSelf => self.strike_amiss(loser, loser, swing.weapon),
                Does::HitBystander => {
                    self.bystander(loser).into_iter().for_each(|other| self.strike_amiss(loser, other, swing.weapon))
                }
                Does::DamageWeapon => {
                    self.damage_weapon(swing, won, landed);
                    self.cut_free(winner);
                }
                Does::Scar => self.change(
                    loser,
                    Change::Effect(
                        Effect { label: effect.leaves.unwrap_or(name), target: Target::Nothing, amount: 0 },
                        None,
                    ),
                ),
                Does::Bleed if wounded && self.succumbs(attack, won, name, effect) => {
                    self.change(loser, Change::BloodLoss)
                }
                _ if !stands => {}
                Does::Trip if self.succumbs(attack, won, name, effect) => {
                    self.manage(loser, Flags::PRONE, true, "falls prone")
                }
                Does::Disarm if self.succumbs(attack, won, name, effect) => {
                    self.manage(loser, Flags::DISARMED, true, "drops their weapon");
                    self.cut_free(winner);
                }
                Does::Grip => self.manage(loser, Flags::HELD, true, "is gripped"),
                Does::Entangle => self.entangle(swing, won, landed.site),
                Does::Blind if self.succumbs(attack, won, name, effect) => {
                    let ask = Ask { who: self.name(loser), purpose: &"turns blinded" };
                    let turns = effect.lasts.as_ref().map_or(1, |dice| self.chance.roll(ask, dice)).clamp(0, 100) as u8;
                    self.stance(loser).blinded = turns;
                    self.say(loser, |me| {
                        (format!("{me} is blinded for {}.", counted(turns, "turn")), seen!("{} is blinded.", me))
                    });
                }
                Does::Stun if wounded && self.succumbs(attack, won, name, effect) => self.stun(won, landed),
                Does::Push => {
                    let given = [ratio(landed.force), ratio(arena.arms(winner, swing.weapon).0.is_shield)];
                    let metres = effect
                        .metres
                        .as_ref()
                        .map_or(0, |far| self.of(loser).body.kit.look(arena, |me| far.of(me, &given)));
                    match arena.named(attack).find(|it| !it.stumbles.is_empty()).filter(|_| metres > 0) {
                        Some(obstacle) => self.stumble(loser, &obstacle.stumbles),
                        None => self.fall_back(loser, metres.max(0)),
                    }
                }
                // A missile stays in the wound; a weapon in the hand comes out again unless its wielder says.
                Does::Impale if wounded && (swing.band.is_some() || attack.leave_in) => {
                    let (held, arms) = arena.arms(winner, swing.weapon);
                    self.bout.tie(arena, winner, loser, Bond::Lodged { weapon: held.name, site: landed.site });
                    self.stance(winner).flags |= if swing.band.is_none() { Flags::STUCK } else { Flags::empty() };
                    let size = [arms.size, arms.thrown.into(), swing.band.is_none().into()].map(ratio);
                    let grades =
                        self.of(loser).body.kit.look(arena, |me| specials.lodged.of(me, &size)).clamp(0, 100) as u8;
                    self.stance(loser).hampered = self.of(loser).stance.hampered.max(grades);
                    self.say(loser, |me| {
                        (
                            format!("It stays in {me}, whose skills are {} harder.", counted(grades, "grade")),
                            seen!("It stays in {}.", me),
                        )
                    });
                }
                _ => {}
            }
        }
    }

    /// They are driven into an obstacle.
    fn stumble(&mut self, seat: usize, skills: &[(SkillName, i32)]) {
        let chance = |(skill, harder): &&(SkillName, i32)| self.best(seat, std::iter::once(skill.0), *harder);
        let Some(&(skill, harder)) = skills.iter().max_by_key(chance) else { return };
        if self.contend(seat, std::iter::once(skill.0), harder).is_none() {
            self.manage(seat, Flags::PRONE, true, "is driven into it, and falls");
        }
    }

    pub(super) fn manage(&mut self, seat: usize, flag: Flags, on: bool, says: &'static str) {
        self.set(seat, flag, on);
        self.say(seat, |me| seen!("{} {}.", me, says));
    }

    /// Whether the loser fails to beat the roll that won an effect.
    pub(super) fn succumbs(&mut self, attack: &Attack, won: &Won, name: Name, effect: &Special) -> bool {
        let (arena, seat) = (self.arena, won.loser);
        let weapon = self
            .bout
            .weapon_for(arena, seat, 0)
            .filter(|_| effect.resist_with_weapon)
            .map(|weapon| arena.arms(seat, weapon));
        // The larger weapon is the harder to hold against.
        let outweighed =
            weapon.zip(won.item).map_or(0, |((_, theirs), item)| arena.arms(won.winner, item).1.size - theirs.size);
        let skills = effect.resist.iter().map(|skill| skill.0).chain(weapon.map(|(held, _)| held.skill));
        let shield = self.of(seat).grip().parry[1].filter(|_| effect.resist_with_shield);
        let skills = skills.chain(shield.map(|shield| arena.arms(seat, shield).0.skill));
        let legs = effect.many_legs.filter(|_| arena.has_many_legs(seat));
        let (skills, easier) =
            (skills.chain(legs.map(|(skill, _)| skill.0)), legs.map_or(0, |(_, grades)| grades.into()));
        let Some((chance, skill)) =
            self.best(seat, skills, outweighed - easier).filter(|_| !won.certain && !won.has(Does::ForceFailure))
        else {
            return true;
        };
        let ask = Ask { who: self.name(seat), purpose: &format_args!("{skill} against {name}") };
        let is_wanted = match attack.luck[usize::from(seat != attack.by)] {
            Some(gamble) => gamble == Gamble::Resist,
            None => arena.fighters[seat].tactics.resists_with_luck,
        };
        let roll = self.resist(seat, ask, chance, won.roll, is_wanted);
        self.say(seat, |me| {
            (
                format!(
                    "{me}, {skill} {chance} against {name}: {}, {}.",
                    roll.throw,
                    if roll.made { "won" } else { "lost" }
                ),
                seen!("{} {} {}.", me, if roll.made { "resists" } else { "fails to resist" }, name),
            )
        });
        self.heed_roll(seat, roll.throw.sprung, Some(skill));
        !roll.made
    }

    /// A stunned arm drops what it holds, a leg gives way, and anywhere else leaves them able only to defend.
    fn stun(&mut self, &Won { winner, loser: seat, .. }: &Won, Landed { site, damage, .. }: Landed) {
        let (arena, is_unaware) = (self.arena, self.of(seat).has(Flags::UNAWARE));
        let knockout = arena.traits(winner).find_map(|it| it.knocks_out.as_ref()).filter(|_| is_unaware);
        let part = if let Site::At(location) = site { Some(self.arena.part(seat, location)) } else { None };
        match (part, knockout) {
            (Some(part), _) if part.holds => {
                self.manage(seat, Flags::DISARMED, true, "drops their weapon from a numb arm")
            }
            (Some(part), _) if part.walks => self.manage(seat, Flags::PRONE, true, "falls on a numb leg"),
            (_, Some(knockout)) => {
                let (units, span) = (&arena.rules.units, knockout.each.0.saturating_mul(damage.into()));
                self.say(seat, |me| {
                    (format!("{me} is knocked out for {}.", units.words(span)), seen!("{} is knocked out.", me))
                });
                self.overpower(seat, knockout.says, span);
            }
            _ => {
                let turns = damage.clamp(0, 100) as u8;
                self.stance(seat).reeling = self.of(seat).stance.reeling.max(turns);
                self.say(seat, |me| {
                    (
                        format!("{me} is stunned, and can only defend for {}.", counted(turns, "turn")),
                        seen!("{} is stunned.", me),
                    )
                });
            }
        }
    }

    /// Puts someone down for so many seconds.
    pub fn overpower(&mut self, seat: usize, label: Name, span: i64) {
        let rounds = (span / self.arena.rules.units.round).clamp(1, u16::MAX.into()) as u16;
        self.change(seat, Change::Effect(Effect { label, target: Target::Helpless, amount: 0 }, Some(rounds)));
    }

    fn damage_weapon(&mut self, swing: &Swing, won: &Won, landed: Landed) {
        let (arena, &Won { winner, loser, .. }) = (self.arena, won);
        let (theirs, damage) = match won.item {
            _ if winner == swing.by.seat => (self.of(loser).grip().parry[0], landed.force),
            Some(weapon) => {
                let back = Swing::unopposed(swing.at.clone(), swing.by.clone(), weapon);
                let own =
                    bounded(self.chance.roll(Ask { who: self.name(winner), purpose: &"damage" }, back.dice(arena)));
                (
                    Some(swing.weapon),
                    back.add_bonuses(arena, (own, back.dice(arena)), self.chance, &mut Voice(winner, self.log)),
                )
            }
            None => return,
        };
        if let Some(item) = theirs.filter(|item| damage > arena.arms(loser, *item).1.ap) {
            self.wear(loser, item, damage - arena.arms(loser, item).1.ap);
        }
    }
}
