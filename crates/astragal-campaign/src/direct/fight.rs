//! Fights: who is in one, and the orders that play it.

use astragal_rules::amount::Distance;
use astragal_rules::combat::{self, Arena, Business, Entry, Gamble, Manoeuvre, Order};
use astragal_rules::magic::{self, Aim, Casting};
use astragal_rules::name::{counted, find};
use astragal_rules::{Cue, JointCue, Name, Result, Seen, Status, ensure, fault, seen};

use super::passage::Duties;
use super::stores::Larder;
use super::{Director, pick};
use crate::action::{Act, Attack, Entrance, Fight, Reinforce, Smother};
use crate::stage::Joint;
use crate::world::{self, Id};

/// In metres.
const FARTHEST_APART: i64 = 10_000;

impl Director<'_> {
    fn sides(&self) -> Result<[Vec<Id>; 2]> {
        let fight =
            self.world.fight.as_ref().ok_or_else(|| fault!("there is no fight on; start one with `fight A vs B`"));
        Ok(fight?.sides.clone())
    }

    fn names(&self, ids: &[Id]) -> Vec<Name> {
        ids.iter().map(|id| self.world.name(*id)).collect()
    }

    fn proclaim(&mut self, text: String, seen: Seen) {
        self.stage.tell(self.world.now, (text, seen).into());
    }

    fn tell_end(&mut self, rounds: i64) {
        self.proclaim(format!("The fight is over, after {}.", counted(rounds, "round")), seen!("The fight is over."));
    }

    /// Gives an order in the fight that is on.
    pub(super) fn order(&mut self, order: impl FnOnce(&Arena) -> Result<Order>) -> Result<()> {
        self.order_between(&self.sides()?, order)
    }

    fn order_between(&mut self, sides: &[Vec<Id>; 2], order: impl FnOnce(&Arena) -> Result<Order>) -> Result<()> {
        let mut arena = self.world.arena(sides, self.shared)?;
        self.world.saddle(&mut arena, self.rules);
        arena.temperature =
            self.world.tracking.weather.then(|| self.world.weather_on(self.world.today(), self.rules).temperature);
        let order = order(&arena)?;
        if self.world.tracking.weather && order.has_outcome() && arena.has_missiles() {
            self.stage.look_up(self.world, true);
        }
        let rounds = self.stage.fight(arena, order, self.world.now);
        self.world.fight.iter_mut().for_each(|fight| fight.round += rounds);
        // The rounds have passed for the fighters, and now they pass for everyone else, whatever befalls them.
        let (stops, until) = (std::mem::take(&mut self.stops), self.world.now + rounds * self.rules.units.round);
        self.excused = sides.concat();
        self.spend(until, &Duties::new(), Larder::Closed)?;
        (self.stops, self.excused) = (stops, Vec::new());
        Ok(())
    }

    /// The first of `ids` does something to the last, and any between them answers it. In a fight that takes so many
    /// turns, and for a `touch`, getting there.
    pub(super) fn join_in_turn(&mut self, ids: &[Id], cue: JointCue, turns: u8, touch: bool) -> Result<()> {
        let (who, whom) = (ids[0], ids[ids.len() - 1]);
        if !self.world.is_fighting(who) {
            self.join(ids, cue);
            return Ok(());
        }
        let name = self.world.name(who);
        self.order(|arena| {
            let casting = if let JointCue::Magic(magic::JointCue::Cast(casting)) = &cue { Some(casting) } else { None };
            let answerer = ids.get(1).filter(|_| ids.len() > 2).and_then(|id| arena.seat(*id));
            Ok(Order::Busy(Business {
                seat: seat(arena, who, name)?,
                touching: arena.seat(whom).filter(|_| touch),
                turns,
                spell: casting.map(|it| it.aim.spell),
                answered_by: answerer.zip(casting.and_then(|it| it.counter)),
            }))
        })?;
        let joint = Joint { in_turn: true, ..self.joint(ids, cue) };
        self.stage.join(joint);
        self.order(|_| Ok(Order::Look))
    }

    pub(super) fn fight(&mut self, fight: &mut Fight) -> Result<()> {
        if !fight.sides.is_empty() || !fight.auto {
            self.start(fight)?;
        } else {
            ensure!(fight.entrance == Entrance::default(), "the fight has begun; name two sides to say how one opens");
        }
        if fight.auto {
            self.order(|_| Ok(Order::Auto))?;
            let rounds = self.world.fight.take().map_or(0, |fight| fight.round - 1);
            if rounds > 0 {
                self.tell_end(rounds);
            }
        }
        Ok(())
    }

    fn start(&mut self, fight: &mut Fight) -> Result<()> {
        ensure!(self.world.fight.is_none(), "a fight is on already; `fight --auto` plays it out, and `peace` ends it");
        let is_versus =
            |word: &String| ["vs", "vs.", "v", "versus"].iter().any(|versus| word.eq_ignore_ascii_case(versus));
        let sides: Vec<_> = fight.sides.split(is_versus).map(|side| side.join(" ")).collect();
        let [mut first, mut second] =
            <[_; 2]>::try_from(sides).map_err(|_| fault!("name two sides, as in `fight A,B vs C`"))?;
        let sides = [self.all(&mut first)?, self.all(&mut second)?];
        fight.sides = vec![first, "vs".to_owned(), second];
        if let Some(id) = sides[0].iter().find(|id| sides[1].contains(id)) {
            return Err(fault!("{} is on both sides", self.world.name(*id)));
        }
        let text = format!("A fight starts: {} against {}.", self.named(&sides[0]), self.named(&sides[1]));
        self.proclaim(text, seen!("A fight starts: {} against {}.", self.names(&sides[0]), self.names(&sides[1])));
        let fighters = sides.concat();
        self.world.fight = Some(world::Fight { sides, round: 1 });
        self.bring_in(fighters, &mut fight.entrance)
    }

    pub(super) fn reinforce(&mut self, reinforce: &mut Reinforce) -> Result<()> {
        let (ally, newcomers) = (self.one(&mut reinforce.side)?, self.all(&mut reinforce.who)?);
        let side = self.sides()?.iter().position(|side| side.contains(&ally));
        let side = side
            .ok_or_else(|| fault!("{} is not in the fight; name someone on the side to be joined", reinforce.side))?;
        if let Some(id) = newcomers.iter().find(|id| self.world.is_fighting(**id)) {
            return Err(fault!("{} is in the fight already", self.world.name(*id)));
        }
        let text = format!("On {}'s side: {}.", reinforce.side, self.named(&newcomers));
        self.proclaim(text, seen!("On {}'s side: {}.", self.world.name(ally), self.names(&newcomers)));
        self.world.fight.iter_mut().for_each(|fight| fight.sides[side].extend(&newcomers));
        self.bring_in(newcomers, &mut reinforce.entrance)
    }

    fn bring_in(&mut self, mut ids: Vec<Id>, entrance: &mut Entrance) -> Result<()> {
        let (just_donned, surprised) = (self.any(&mut entrance.just_donned)?, self.any(&mut entrance.surprised)?);
        let (aloft, height) = (self.any(&mut entrance.aloft)?, metres(entrance.height.as_deref())?);
        let metres = metres(entrance.range.as_deref())?.unwrap_or(0);
        let situations = self.situations(&mut entrance.situation)?;
        if let Some(id) = surprised.iter().chain(&just_donned).chain(&aloft).find(|id| !ids.contains(id)) {
            return Err(fault!("{} is not coming into this fight", self.world.name(*id)));
        }
        let lately = self.world.now - self.rules.fatigue.exertion.just_donned.0;
        ids.sort_unstable();
        for &id in &ids {
            let member = self.member(id);
            ensure!(member.waiting.is_none(), "{} is off stage; `call` their group first", member.sheet.name);
            member.hurried = false;
            let [armour_just_donned, helmet_just_donned] =
                member.donned.map(|at| just_donned.contains(&id) || at >= Some(lately));
            self.cue(id, Cue::Engage { armour_just_donned, helmet_just_donned });
        }
        self.order(|arena| {
            let seats = |ids: &[Id]| ids.iter().filter_map(|id| arena.seat(*id)).collect();
            let aloft: Vec<_> = seats(&aloft);
            if let Some(seat) = aloft.iter().find(|seat| !arena.flies(**seat)) {
                return Err(fault!("{} cannot fly; leave them out of --aloft", arena.name(*seat)));
            }
            Ok(Order::Enter(Entry {
                seats: seats(&ids),
                metres,
                surprised: seats(&surprised),
                aloft,
                height,
                situations,
            }))
        })
    }

    fn situations(&self, typed: &mut [String]) -> Result<Vec<Name>> {
        typed.iter_mut().map(|typed| pick(typed, "situation", &self.rules.combat.situations)).collect()
    }

    pub(super) fn peace(&mut self) -> Result<()> {
        self.order(|_| Ok(Order::Peace))?;
        let rounds = self.world.fight.take().map_or(0, |fight| fight.round - 1);
        self.tell_end(rounds);
        Ok(())
    }

    pub(super) fn attack(&mut self, attack: &mut Attack) -> Result<()> {
        let (by, rules) = (self.one(&mut attack.who)?, &self.rules.combat);
        let targets = self.all(&mut attack.target)?;
        let at = *targets.first().ok_or_else(|| fault!("name someone to attack"))?;
        ensure!(targets.len() == 1 || !attack.leap, "a leap has one target");
        ensure!(!targets.contains(&by), "{} cannot attack themselves; `wound` deals damage", attack.who);
        ensure!(!attack.charge || rules.movement.charge.is_some(), "these rules have no charge");
        let named = [&attack.effects, &attack.their_effects];
        let is_special = named != [&None; 2] || attack.counter.is_some() || attack.leave_in;
        ensure!(rules.special.is_some() || !is_special, "these rules have no special effects");
        let [own, theirs] = named.map(|typed| rules.effects(typed.as_deref().unwrap_or_default()));
        let situations = self.situations(&mut attack.situation)?;
        let luck = [self.luck(attack.luck)?, self.luck(attack.their_luck)?];
        ensure!(luck == [None; 2] || rules.special.is_some(), "under these rules no luck changes a blow");
        ensure!(luck[0] != Some(Gamble::Attack), "`attack` is for --their-luck; the attacker can reroll or swap");
        let counter = rules.effects(attack.counter.as_deref().unwrap_or_default())?.first().copied();
        ensure!(attack.location.is_none() || rules.special.is_some(), "under these rules the dice choose the location");
        let (names, profile) = ([by, at].map(|id| self.world.name(id)), self.profile(at));
        ensure!(
            attack.exposed.is_empty() || !profile.locations(self.rules).is_empty(),
            "these rules have no hit locations; leave out --exposed"
        );
        let kind = format!("location of {}'s", names[1]);
        let location =
            attack.location.as_mut().map(|typed| pick(typed, &kind, profile.locations(self.rules))).transpose()?;
        let exposed = attack.exposed.iter_mut().map(|typed| pick(typed, &kind, profile.locations(self.rules)));
        let exposed = exposed.collect::<Result<_>>()?;
        let others: Vec<_> = targets[1..].iter().map(|id| (*id, self.world.name(*id))).collect();
        // With no fight on, it is one blow by itself.
        let sides = self.sides().unwrap_or([vec![by], targets]);
        self.order_between(&sides, |arena| {
            let (by, at) = (seat(arena, by, names[0])?, seat(arena, at, names[1])?);
            Ok(Order::Attack(combat::Attack {
                by,
                at,
                weapon: attack.with.as_ref().map(|typed| arena.weapon(by, typed)).transpose()?,
                defence: attack.defence.as_deref().map(str::parse).transpose()?,
                effects: [own?, theirs?],
                luck,
                counter,
                set: attack.set,
                leave_in: attack.leave_in,
                retreating: attack.retreating,
                location,
                modifier: attack.modifier,
                situations: arena.situations(&situations),
                cover: attack.cover.unwrap_or(0),
                exposed,
                also: others.iter().map(|(id, name)| seat(arena, *id, *name)).collect::<Result<_>>()?,
                leap: attack.leap,
                charge: attack.charge,
                past: attack.past,
                subdue: attack.subdue,
                by_hand: true,
                ..Default::default()
            }))
        })
    }

    /// Someone drops and rolls, which in a fight takes their turn.
    pub(super) fn smother(&mut self, smother: &mut Smother) -> Result<()> {
        for id in self.all(&mut smother.who)? {
            self.cue(id, Cue::Smother { helped: smother.helped });
            if self.world.is_fighting(id) && self.world.members[&id].status == Status::Up {
                let name = self.world.name(id);
                self.order(|arena| Ok(Order::Manoeuvre(seat(arena, id, name)?, Manoeuvre::Drop, None)))?;
            }
        }
        Ok(())
    }

    pub(super) fn act(&mut self, act: &mut Act) -> Result<()> {
        let acts = Manoeuvre::ALL.map(|(word, act)| (word, Some(act)));
        let what = find("manoeuvre", &act.what, acts.into_iter().chain([("hold", None)]))?;
        let most = metres(act.by.as_deref())?.map(i32::from);
        ensure!(
            most.is_none() || what.is_some_and(Manoeuvre::is_a_move),
            "--by is for close, withdraw, climb and descend"
        );
        ensure!(most != Some(0), "--by takes 1 m or more");
        let Some(what) = what else { return self.hold(act) };
        ensure!(act.spell.is_none(), "only `hold` takes a spell");
        self.all(&mut act.who)?.into_iter().try_for_each(|id| {
            let name = self.world.name(id);
            self.order(|arena| Ok(Order::Manoeuvre(seat(arena, id, name)?, what, most)))
        })
    }

    fn hold(&mut self, act: &mut Act) -> Result<()> {
        let (id, rules) = (self.one(&mut act.who)?, self.rules);
        ensure!(rules.combat.turns.holds_spells, "under these rules no spell can be held ready");
        let (profile, name) = (self.profile(id), self.world.name(id));
        let ready = act.spell.as_mut().map(|typed| {
            let spell = pick(typed, "spell", &rules.magic.spells)?;
            let known = profile.sheet.magic.learnt(spell) + profile.sheet.magic.held(spell);
            ensure!(known > 0, "{name} does not know {spell}; `learn` teaches it");
            let casting = Casting::of(Aim { spell, on: None }, rules.magic.usual_points(spell, known));
            Ok((spell, casting.turns(&profile, rules)))
        });
        let ready = ready.transpose()?;
        self.order(|arena| Ok(Order::Hold(seat(arena, id, name)?, ready)))
    }
}

fn metres(typed: Option<&str>) -> Result<Option<i16>> {
    let metres = typed.map(str::parse::<Distance>).transpose()?.map(|distance| distance.metres().round());
    ensure!(metres <= Some(FARTHEST_APART), "a fight can span {FARTHEST_APART} m at most");
    Ok(metres.map(|metres| metres as i16))
}

fn seat(arena: &Arena, id: Id, name: Name) -> Result<usize> {
    arena.seat(id).ok_or_else(|| fault!("{name} is not in the fight; `reinforce` brings them in"))
}
