//! Coming into a fight: where, in what order, and in what fear.

use astragal_dice::chance::{Ask, Chance, Log};

use super::Report;
use super::bout::Flags;
use super::play::Play;
use crate::name::listed;
use crate::{DONE, Name, Outcome, seen};

/// Some fighters come in.
#[derive(Clone, Debug)]
pub struct Entry {
    pub seats: Vec<usize>,
    /// How far they are from the foe.
    pub metres: i16,
    pub surprised: Vec<usize>,
    /// Those who are in the air, and how high; a turn's flight, if that is left out.
    pub aloft: Vec<usize>,
    pub height: Option<i16>,
    /// Those that hold for every blow from now on.
    pub situations: Vec<Name>,
}

impl<C: Chance, L: Log<Report>> Play<'_, C, L> {
    pub(super) fn enter(
        &mut self,
        &Entry { ref seats, metres, ref surprised, ref aloft, height, ref situations }: &Entry,
    ) -> Outcome {
        let (arena, turns) = (self.arena, &self.arena.combat().turns);
        let old = |seat: &usize| !seats.contains(seat);
        for &seat in seats {
            // At the start the second side stands off; later, newcomers arrive that far behind their own.
            let side = arena.fighters[seat].side;
            let line = (0..arena.fighters.len()).filter(old).find(|other| arena.fighters[*other].side != side);
            let back = if side == 0 { line.map_or(0, |_| -metres) } else { metres };
            self.stance(seat).at = line.map_or(0, |foe| self.of(foe).stance.at).saturating_add(back);
            let ask = Ask { who: self.name(seat), purpose: &turns.called };
            let die = turns.die.as_ref().filter(|_| !self.of(seat).body.condition.dead);
            let rolled = die.map_or(0, |die| self.chance.roll(ask, die));
            let taken = surprised.contains(&seat);
            self.stance(seat).initiative =
                (rolled + i64::from(taken) * i64::from(turns.surprise)).clamp(-1000, 1000) as i16;
            self.set(seat, Flags::UNAWARE | Flags::HESITANT, taken);
        }
        for &seat in aloft {
            let height = height.map(i32::from).or(self.bout.flying_speed(arena, seat));
            self.climb(seat, height.unwrap_or(0) - i32::from(self.of(seat).stance.height));
        }
        self.bout.situations |= arena.situations(situations);
        for seat in 0..arena.fighters.len() {
            let newly_met = self.bout.foes(arena, seat).filter(|foe| !old(&seat) || !old(foe)).collect::<Vec<_>>();
            self.face(seat, &newly_met);
        }
        self.meet_formations();
        let bout = &*self.bout;
        self.log.note(|| {
            let is_dead =
                |name| bout.fighters.iter().any(|it| it.body.condition.dead && arena.name(it.body.seat) == name);
            let mut order = bout.standings(arena);
            order.retain(|it| !is_dead(it.name));
            let ranked = listed(order.iter().map(|it| format!("{} on {}", it.name, it.rank)));
            let names: Vec<_> = order.iter().map(|it| it.name).collect();
            Report::Note(
                None,
                (format!("By {}: {ranked}.", turns.called), seen!("By {}: {}.", turns.called, names)).into(),
            )
        });
        DONE
    }

    /// They roll once against the most frightening of some foes.
    fn face(&mut self, seat: usize, foes: &[usize]) {
        let arena = self.arena;
        let traits = |foe: &usize| arena.traits(*foe).filter_map(|it| it.frightens.as_ref());
        let Some(fright) = foes.iter().flat_map(traits).max_by_key(|fright| fright.flee.len()) else { return };
        let kit = self.of(seat).body.kit.clone();
        if !self.of(seat).is_in() || kit.ignores_pain || traits(&seat).next().is_some() {
            return;
        }
        let (skill, ask) = (fright.skill.0, Ask { who: self.name(seat), purpose: &"fear" });
        let chance = kit.look(arena, |me| me.skill(skill));
        let (throw, level) = arena.rules.checks.level(self.chance, ask, chance, kit.handicap.painless());
        self.heed_roll(seat, throw.sprung, Some(skill));
        if let Some(faint) = fright.faint.as_ref().filter(|faint| faint.on.0 == level) {
            self.tell(seat, |me| {
                (format!("{me}, {skill} {chance} against fear: {throw}: {level}, and faints."), seen!("{} faints.", me))
            });
            return self.overpower(seat, faint.says, faint.lasts.0);
        }
        let [flees, hesitates] = [&fright.flee, &fright.hesitate].map(|levels| levels.iter().any(|it| it.0 == level));
        self.stance(seat).flags |= if flees {
            Flags::FLED
        } else if hesitates {
            Flags::HESITANT
        } else {
            Flags::empty()
        };
        let end = if flees {
            "flees"
        } else if hesitates {
            "holds back for a round"
        } else {
            "stands firm"
        };
        self.tell(seat, |me| {
            (format!("{me}, {skill} {chance} against fear: {throw}: {level}, and {end}."), seen!("{} {}.", me, end))
        });
    }
}
