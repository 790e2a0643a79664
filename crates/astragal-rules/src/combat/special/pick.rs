//! Choosing special effects.

use astragal_dice::chance::{Chance, Log};
use smallvec::SmallVec;

use super::{Does, Side, Special, Won};
use crate::combat::bout::Flags;
use crate::combat::play::Play;
use crate::combat::swing::{Guard, Swing, routine};
use crate::combat::ties::Bond;
use crate::combat::{Attack, Report};
use crate::name::{counted, listed};
use crate::{Name, Note, seen};

impl Does {
    /// Whether it is nothing without a blow.
    fn needs_a_blow(self) -> bool {
        use Does::*;
        matches!(
            self,
            Bleed | BypassArmour | ChooseLocation | CircumventParry | Impale | Maximise | Push | Stun | Sunder
        )
    }
}

impl<'a, C: Chance, L: Log<Report>> Play<'a, C, L> {
    /// The winner picks so many effects: those named for this blow, then those of their tactics.
    pub(super) fn pick(
        &mut self,
        attack: &Attack,
        swing: &Swing,
        mut won: Won<'a>,
        count: i32,
        levels: [Name; 2],
    ) -> Won<'a> {
        let (arena, Some(specials), 1.., false) = (self.arena, &self.arena.combat().special, count, attack.stray)
        else {
            return won;
        };
        let attacking = won.winner == attack.by;
        let liked =
            || attack.effects[usize::from(!attacking)].iter().chain(&arena.fighters[won.winner].tactics.effects);
        for _ in 0..count {
            let open = |name: &&Name| self.is_open((attack, swing), &won, (**name, &specials.effects[**name]), levels);
            let Some(name) = liked().find(open) else { break };
            won.effects.push((*name, &specials.effects[*name]));
        }
        let (name, fresh) = (self.name(won.winner), Won { effects: SmallVec::new(), ..won });
        let open = |play: &Self| {
            listed(
                specials
                    .effects
                    .iter()
                    .filter(|effect| play.is_open((attack, swing), &fresh, *effect, levels))
                    .map(|(name, _)| name),
            )
        };
        let open = if attack.by_hand { format!(" (Open: {}.)", open(self)) } else { String::new() };
        let picked = || won.effects.iter().map(|(name, _)| *name).collect::<Vec<_>>();
        self.say(won.winner, |_| {
            (
                format!(
                    "{name} wins {}, and picks {}.{open}",
                    counted(count, "special effect"),
                    if won.effects.is_empty() { "none".to_owned() } else { listed(picked()) }
                ),
                seen!("{} has the better of it{}.", name, (!won.effects.is_empty()).then(|| seen!(": {}", picked()))),
            )
        });
        won
    }

    /// Whether an effect can be picked, and would do something.
    fn is_open(
        &self,
        (attack, swing): (&Attack, &Swing),
        won: &Won,
        (name, effect): (Name, &Special),
        [own, foes]: [Name; 2],
    ) -> bool {
        let (arena, attacking) = (self.arena, won.winner == swing.by.seat);
        let (me, foe) = (self.of(won.winner), self.of(won.loser));
        let armed =
            |seat| self.bout.weapon_for(arena, seat, 0).is_some_and(|weapon| !arena.arms(seat, weapon).1.natural);
        let allowed = effect.side != if attacking { Side::Defender } else { Side::Attacker }
            && effect.on.is_none_or(|level| level.0 == own)
            && effect.on_at_range.is_none_or(|level| {
                level.0 == own || swing.band.is_none() || (swing.band == Some(0) && foe.has(Flags::UNAWARE))
            })
            && effect.on_foes.is_none_or(|level| level.0 == foes)
            && effect.missile.is_none_or(|missile| missile == swing.band.is_some())
            && (!effect.listed || won.item.is_some_and(|item| arena.arms(won.winner, item).1.effects.contains(&name)))
            && (won.strikes || !effect.does.needs_a_blow())
            && (effect.stacks || !won.has(effect.does));
        allowed
            && match effect.does {
                Does::Arise => me.has(Flags::PRONE) && !me.body.lame,
                Does::Trip => !foe.is_prone(),
                Does::Disarm | Does::DamageWeapon => won.item.is_some() && armed(won.loser),
                Does::SlipFree => me.has(Flags::HELD | Flags::ENTANGLED),
                Does::Grip => !foe.has(Flags::HELD),
                Does::Entangle => !foe.has(Flags::ENTANGLED),
                Does::ChooseLocation => !arena.is_blind(attack),
                Does::Bleed | Does::Stun => !foe.body.kit.ignores_pain,
                Does::BypassArmour => won.count(effect.does) < arena.layers(won.loser),
                Does::Maximise => {
                    won.count(effect.does) < swing.dice(arena).split_first().map_or(0, |(count, ..)| count as usize)
                }
                Does::CircumventParry => {
                    matches!(swing.guard, Some(Guard::Parry(_))) && arena.rules.checks.levels[foes].succeeds
                }
                Does::EnhanceParry => won.item.is_some() && arena.rules.checks.levels[foes].succeeds,
                Does::ForceFailure => {
                    won.effects.iter().any(|(_, other)| !other.resist.is_empty() || other.resist_with_weapon)
                }
                Does::HitBystander => self.bystander(won.loser).is_some(),
                Does::PrepareCounter => !won.certain,
                Does::RapidReload => usize::from(me.stance.loading) > won.count(effect.does),
                _ => true,
            }
            && effect
                .limit
                .is_none_or(|limit| self.bout.outweighs(arena, [won.winner, won.loser], limit, effect.braced.as_ref()))
    }

    /// If the attacker has picked an effect that the defender is ready for, it becomes one of the defender's own.
    pub(super) fn spring_counter(
        &mut self,
        attack: &Attack,
        swing: &Swing,
        won: &mut Won<'a>,
        levels: [Name; 2],
        parry: Option<u8>,
    ) -> Option<Won<'a>> {
        let (arena, winner, loser) = (self.arena, won.winner, won.loser);
        let at =
            won.effects.iter().position(|(name, _)| self.bout.is_tied(arena, loser, winner, Bond::Counter(*name)))?;
        let (name, _) = won.effects.remove(at);
        self.bout.untie(arena, loser, winner, Bond::Counter(name));
        self.say(loser, |me| seen!("{} was ready for {}, and turns it.", me, name));
        let (item, levels) =
            if loser == attack.by { (Some(swing.weapon), levels) } else { (parry, [levels[1], levels[0]]) };
        let turned = Won { certain: true, ..Won::new([loser, winner], item, won.roll, false) };
        Some(self.pick(attack, swing, turned, 1, levels))
    }

    /// Readies a counter to the effect that is named, or else the first that the foe's tactics could pick on a plain hit.
    pub(super) fn prepare_counter(&mut self, attack: &Attack, swing: &Swing, &Won { winner, loser, .. }: &Won) {
        let (arena, Some(specials)) = (self.arena, &self.arena.combat().special) else { return };
        let is_plain = |name: &Name| {
            let effect = &specials.effects[*name];
            let has_it = !effect.listed || swing.arms(arena).effects.contains(name);
            has_it && effect.side != Side::Defender && effect.on.is_none() && effect.on_foes.is_none()
        };
        let liked = arena.fighters[loser].tactics.effects.iter().copied().filter(is_plain);
        let mut named = attack.counter.into_iter().chain(liked);
        if let Some(name) = named.find(|name| !self.bout.is_tied(arena, winner, loser, Bond::Counter(*name))) {
            self.bout.tie(arena, winner, loser, Bond::Counter(name));
            let (me, foe) = (self.name(winner), self.name(loser));
            let secret = || Note { secret: true, ..routine(format!("{me} is ready for {foe}'s {name}.")) };
            self.log.note(|| Report::Note(Some(winner), secret()));
        }
    }
}
