//! Casting a spell: what it takes, its chance, the roll and the cost.

use astragal_dice::chance::{Chance, Log};
use smallvec::SmallVec;

use super::{Kind, Trace};
use crate::amount::{Distance, FARTHEST, bounded};
use crate::checks::{Luck, Standing};
use crate::condition::Mark;
use crate::formula::ratio;
use crate::name::{counted, listed};
use crate::wounds::Site;
use crate::{Actor, Figure, Name, Note, Outcome, Profile, REFUSED, Rules, seen};

const FAILED: Outcome = "failure";

/// A spell, and the weapon, characteristic, thing or other spell that it is cast on.
#[derive(Clone, Copy, Debug)]
pub struct Aim {
    pub spell: Name,
    pub on: Option<Name>,
}

#[derive(Clone, Debug)]
pub struct Casting {
    pub aim: Aim,
    /// Further spells of its kind, cast as one with it.
    pub with: Vec<Aim>,
    /// The points, or the intensity, of each.
    pub points: i32,
    /// Magic points put in besides the cost. When left out, a spell that heals by them takes what it needs.
    pub boost: Option<i32>,
    /// Levels of each.
    pub duration: i32,
    pub range: i32,
    /// The rounds of ceremony that went before.
    pub ceremony: i32,
    pub modifier: i32,
    pub harder: i32,
    /// The caster's own magic points go before any that are stored.
    pub own: bool,
    pub willing: bool,
    pub site: Option<Site>,
    pub distance: Option<Distance>,
    /// In seconds, in place of the spell's own duration.
    pub lasts: Option<i64>,
    /// The cloud overhead, if it is known.
    pub cloud: Option<i32>,
    /// The spell that someone casts to stop it.
    pub counter: Option<Name>,
    /// What a luck point is to do for the caster, and for a target who resists.
    pub luck: [Option<Luck>; 2],
    /// It comes out of a thing, so it takes no skill, roll or magic points.
    pub ready_made: bool,
}

impl Casting {
    pub fn of(aim: Aim, points: i32) -> Self {
        Self {
            aim,
            with: Vec::new(),
            points,
            boost: None,
            duration: 0,
            range: 0,
            ceremony: 0,
            modifier: 0,
            harder: 0,
            own: false,
            willing: false,
            site: None,
            distance: None,
            lasts: None,
            cloud: None,
            counter: None,
            luck: [None; 2],
            ready_made: false,
        }
    }

    pub(super) fn aims(&self) -> impl Iterator<Item = Aim> {
        std::iter::once(self.aim).chain(self.with.iter().copied())
    }

    /// The levels that shape it, each with the art that it calls on.
    fn shaping(&self, kind: &Kind) -> impl Iterator<Item = (i32, Option<Name>)> {
        kind.arts.iter().flat_map(|arts| {
            let levels = [self.points - 1, self.duration, self.range, self.with.len() as i32];
            levels.into_iter().zip([arts.intensity, arts.duration, arts.range, arts.multispell]).filter(|it| it.0 > 0)
        })
    }

    fn levels(&self, kind: &Kind) -> i32 {
        self.shaping(kind).map(|(levels, _)| levels).sum()
    }

    pub(super) fn cost(&self, kind: &Kind) -> i32 {
        if self.ready_made {
            return 0;
        }
        kind.cost.given(&[ratio(if kind.arts.is_some() { 1 + self.levels(kind) } else { self.points })])
    }

    /// The turns that it takes someone, which are rounds outside a fight.
    pub fn turns(&self, caster: &Profile, rules: &Rules) -> u8 {
        let kind = rules.magic.kind_of(self.aim.spell);
        let spent = [ratio(self.cost(kind) + self.boost.unwrap_or(0))];
        let turns = kind.turns.as_ref().map(|turns| turns.exact(&spent, |at| caster.characteristics[at]).round());
        turns.map_or(1, |turns| turns.clamp(1, u8::MAX.into()) as u8)
    }

    /// The skills that it is cast with.
    pub(crate) fn skills(&self, kind: &Kind) -> impl Iterator<Item = Name> {
        let spells = self.aims().map(|aim| aim.spell).filter(|_| kind.arts.is_some() && kind.skill.is_none());
        kind.skill.map(|skill| skill.0).into_iter().chain(spells).chain(self.shaping(kind).filter_map(|it| it.1))
    }
}

impl Kind {
    /// A duration or a range after so many levels of it.
    pub(super) fn stretched(&self, figure: i64, levels: i32) -> i64 {
        figure.saturating_mul(self.arts.as_ref().map_or(1, |arts| i64::from(arts.factor).saturating_pow(levels as u32)))
    }
}

/// A casting that has come off.
#[derive(Clone, Copy)]
pub(super) struct Cast<'a> {
    pub casting: &'a Casting,
    pub boost: i32,
    /// The chance before any contest cut it.
    pub chance: i32,
    /// The roll, where the target must beat it.
    pub standing: Option<Standing>,
}

impl Figure<'_> {
    /// The points of a spell that they can cast now, from memory and from matrices.
    pub fn castable(self, spell: Name) -> i32 {
        let known = &self.profile.sheet.magic;
        (known.learnt(spell) + known.held(spell) - self.condition.mark(Mark::Magic(Trace::Used(spell)))).max(0)
    }

    /// The room that their spells leave in their mind, where there is a limit.
    pub fn free_mind(self) -> Option<i32> {
        let magic = &self.rules.magic;
        magic.mind.map(|mind| self.score(mind.0) - self.profile.sheet.magic.filled(magic))
    }

    /// The chance that a kind of magic gives anyone, with no skill of theirs.
    pub(crate) fn aptitude(self, kind: &Kind) -> i32 {
        let category = kind.category.map(|category| &self.rules.characters.categories[category.0]);
        kind.chance.iter().chain(category).map(|formula| formula.of(self, &[])).sum()
    }

    /// Whether a skill is a spell that they have no percentage in yet, for which their aptitude stands in.
    pub(crate) fn is_untried(self, skill: Name) -> bool {
        self.rules.magic.spells.get(skill).is_some() && self.learnt(skill) == 0
    }

    /// The lowest of the skills that a casting takes, or else their aptitude; before load and ceremony.
    fn proficiency(self, casting: &Casting) -> i32 {
        let (magic, checks) = (&self.rules.magic, &self.rules.checks);
        if casting.ready_made {
            return magic.scrolls.as_ref().map_or(0, |scrolls| scrolls.skill);
        }
        let (kind, grade) = (magic.kind_of(casting.aim.spell), checks.standard().harder(casting.harder));
        let rated = |skill| self.skill_at(skill, if self.is_untried(skill) { self.aptitude(kind) } else { 0 }, grade);
        casting.skills(kind).map(rated).min().unwrap_or_else(|| checks.graded(self.aptitude(kind), grade))
    }

    /// Their chance to cast a spell plainly.
    pub fn casting_chance(self, spell: Name) -> i32 {
        (self.proficiency(&Casting::of(Aim { spell, on: None }, 1)) + self.burden().casting).max(0)
    }

    pub(super) fn reach(self, casting: &Casting) -> Distance {
        let (magic, name) = (&self.rules.magic, casting.aim.spell);
        let kind = magic.kind_of(name);
        let metres =
            if magic.spells[name].touch { 0 } else { kind.range.of(self, &[ratio(self.proficiency(casting))]) };
        Distance { millimetres: kind.stretched(metres.into(), casting.range).clamp(0, FARTHEST) * 1000 }
    }

    /// Why they cannot try a casting, if they cannot.
    pub(super) fn obstacle(self, casting: &Casting, boost: i32) -> Option<String> {
        (!casting.ready_made)
            .then(|| self.want_of_art(casting))
            .flatten()
            .or_else(|| self.want_of_power(casting, boost))
    }

    fn want_of_art(self, casting: &Casting) -> Option<String> {
        let (magic, name) = (&self.rules.magic, casting.aim.spell);
        let kind = magic.kind_of(name);
        let ceremony = magic.ceremony.as_ref().map(|it| it.skill).filter(|_| casting.ceremony > 0);
        let mut skills = casting.skills(kind).filter(|skill| magic.spells.get(*skill).is_none()).chain(ceremony);
        if let Some(skill) = skills.find(|skill| self.learnt(*skill) == 0) {
            return Some(format!("{self} has no {skill} skill; `set` gives one."));
        }
        if kind.used_up && self.castable(name) < casting.points {
            let left = counted(self.castable(name), "point");
            return Some(format!("{self} has {left} of {name} left, and must pray for it or learn it again."));
        }
        let (levels, held) = (casting.levels(kind), self.profile.sheet.magic.held(name));
        if let Some(free) = (levels > 0).then(|| self.free_mind()).flatten().filter(|free| levels > free + held) {
            let most = counted((free + held).max(0), "level");
            return Some(format!("{self} has the free {} for {most}, and this takes {levels}.", magic.mind?.0));
        }
        None
    }

    fn want_of_power(self, casting: &Casting, boost: i32) -> Option<String> {
        let (magic, name) = (&self.rules.magic, casting.aim.spell);
        let (spell, cost) = (&magic.spells[name], casting.cost(magic.kind_of(name)) + boost);
        if cost > self.at_hand() {
            return Some(format!("{name} takes {}, and {self} has {}.", counted(cost, "magic point"), self.at_hand()));
        }
        let (distance, reach) = (casting.distance?, self.reach(casting));
        (distance > reach).then(|| match spell.touch {
            true => format!("{name} takes a touch, and {distance} is too far."),
            false => format!("{self}'s {name} reaches {reach}, and {distance} is too far."),
        })
    }
}

impl<C: Chance, L: Log<Note>> Actor<'_, C, L> {
    /// What their ceremony adds to the chance.
    fn hold_ceremony(&mut self, rounds: i32) -> i32 {
        let Some(ceremony) = self.setting.rules.magic.ceremony.as_ref().filter(|_| rounds > 0) else { return 0 };
        let dice = ceremony.die.of(ceremony.rounds.iter().filter(|needed| **needed <= rounds).count() as i32);
        let most = self.figure().skill(ceremony.skill);
        self.practise(ceremony.skill);
        self.chance.band(self.ask(&ceremony.skill), dice, |total| bounded(total).min(most)).outcome
    }

    /// Rolls to cast, and pays. `rival` is the skill that will be rolled against it, which a contest may cut.
    pub(super) fn invoke<'c>(
        &mut self,
        casting: &'c Casting,
        boost: i32,
        rival: Option<i32>,
    ) -> Result<Cast<'c>, Outcome> {
        if let Some(unable) = self.unable() {
            return Err(unable);
        }
        if let Some(why) = self.figure().obstacle(casting, boost) {
            return Err(self.decline(REFUSED, |_| why));
        }
        let (rules, name) = (self.setting.rules, casting.aim.spell);
        let (kind, base) = (rules.magic.kind_of(name), self.figure().proficiency(casting));
        if casting.ready_made {
            self.tell(|me| seen!("{} sets off {}.", me, name));
            self.pay_magic_points(boost, casting.own);
            return Ok(Cast { casting, boost, chance: base, standing: None });
        }
        let changes = [
            (self.figure().burden().casting, " for load"),
            (self.hold_ceremony(casting.ceremony), " for ceremony"),
            (casting.modifier, ""),
        ];
        let whole = (base + changes.iter().map(|it| it.0).sum::<i32>()).max(0);
        let (ask, handicap) = (self.ask(&name), self.figure().handicap());
        let chance = rival.map_or(whole, |rival| rules.checks.contested([whole, rival])[0]);
        let (throw, level, standing) = match (rival, casting.luck[0]) {
            (_, Some(luck)) => {
                let (throw, level, standing) = self.gamble((name, &name), (chance, handicap), None, luck);
                (throw, level, rival.and(Some(standing)))
            }
            (Some(_), None) => {
                let (throw, level, standing) = rules.checks.standing(self.chance, ask, chance, handicap);
                (throw, level, Some(standing))
            }
            (None, None) => {
                let (throw, level) = rules.checks.level(self.chance, ask, chance, handicap);
                (throw, level, None)
            }
        };
        self.heed_roll(throw, casting.skills(kind).next());
        self.tell(|me| {
            let changes = changes.into_iter().chain([(chance - whole, " for the contest")]).filter(|it| it.0 != 0);
            let changes: Vec<_> = changes.map(|(by, why)| format!("{by:+}{why}")).collect();
            let working = if changes.is_empty() { String::new() } else { format!(" ({base} {})", changes.join(", ")) };
            let points = if casting.points > 1 { format!(" {}", casting.points) } else { String::new() };
            let spells = listed(casting.aims().map(|aim| format!("{}{points}", aim.spell)));
            let names: Vec<_> = casting.aims().map(|aim| aim.spell).collect();
            (
                format!("{me} casts {spells} at {chance}%{working}: {throw}: {level}."),
                seen!("{} casts {}: {}.", me, names, level),
            )
        });
        let skills = casting.skills(kind).filter(|skill| self.figure().learnt(*skill) > 0);
        for skill in skills.collect::<SmallVec<[_; 4]>>() {
            self.practise(skill);
            self.learn_from(skill, level);
        }

        let succeeds = rules.checks.levels[level].succeeds;
        let cost = match kind.levels.get(level).or((!succeeds).then_some(&kind.wasted)) {
            Some(dice) => self.points(&"magic points", dice),
            None => casting.cost(kind),
        };
        self.pay_magic_points(cost + if succeeds { boost } else { 0 }, casting.own);
        if succeeds && kind.used_up {
            self.condition.add_mark(Mark::Magic(Trace::Used(name)), casting.points);
            self.tell(|me| format!("{me} has {} of {name} left.", counted(me.castable(name), "point")));
        }
        if succeeds { Ok(Cast { casting, boost, chance: whole, standing }) } else { Err(FAILED) }
    }
}
