//! A script as some of the characters live it: a procedure that can be solved or simulated.

use astragal_dice::chance::{Chance, Enumerating, Seeded, Silent};
use astragal_odds::{Leap, Limits, Procedure, TooLarge, Watch, solve};
use astragal_rules::calendar::Time;
use astragal_rules::combat::{Arena, Bout, Ending, MOST_ROUNDS, Melee, Order};
use astragal_rules::weather::{Outlook, Sky};
use astragal_rules::{Actor, Blind, Condition, DONE, Outcome, REFUSED, Rules, Setting, Status};
use smallvec::SmallVec;

use super::script::{Beat, Course, Script};
use crate::stage::{Call, Joint};
use crate::world::{Id, Role, State};

/// One character's share of a scene.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Part {
    pub condition: Condition,
    /// They have been down or dead at some time.
    pub fell: bool,
    pub outcome: Outcome,
}

impl Part {
    pub fn opening(id: Id, state: &State) -> Self {
        Self {
            condition: state.conditions.get(&id).cloned().unwrap_or_default(),
            fell: state.world.members.get(&id).is_some_and(|member| member.status != Status::Up),
            outcome: DONE,
        }
    }
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Scene {
    /// The next of the strand's moves.
    next: usize,
    /// How far into a passage of time the move has got, once it has begun.
    at: Option<Time>,
    sky: Option<Sky>,
    pub parts: SmallVec<[Part; 1]>,
    melee: Melee,
    /// How the last action's order in a fight came out, and the bits of the mean number of rounds that it took.
    pub fought: Option<(Outcome, u64)>,
    /// Something that had been paid for was refused.
    pub balked: bool,
}

/// A beat, as it falls to one part. Nobody affects anybody while time passes, so each lives through it in turn.
enum Move<'a> {
    Cue { part: usize, call: &'a Call, counts: bool, paid: bool },
    Joint { joint: &'a Joint, counts: bool, paid: bool },
    Fight { arena: &'a Arena, order: &'a Order, counts: bool },
    Sky(Option<Outlook>),
    Pass { part: usize, role: &'a Role, from: Time, until: Time, only_while: Option<Course> },
}

pub struct Strand<'a> {
    rules: &'a Rules,
    cast: &'a [Id],
    moves: Vec<Move<'a>>,
    opening: SmallVec<[Part; 1]>,
    melee: Melee,
    pub watch: &'a Watch,
}

impl<'a> Strand<'a> {
    /// `cast` is in order, and holds all or none of any who share a joint cue.
    pub fn new(rules: &'a Rules, script: &'a Script, state: &State, cast: &'a [Id], watch: &'a Watch) -> Self {
        let part = |id: &Id| cast.binary_search(id).ok();
        let mut moves = Vec::new();
        for (position, beat) in script.beats.iter().enumerate() {
            let counts = position >= script.last_action;
            let paid = || {
                script
                    .paid
                    .get(script.paid.partition_point(|beats| beats.end <= position))
                    .is_some_and(|beats| beats.start <= position)
            };
            match beat {
                Beat::Cue(call) => {
                    moves.extend(part(&call.who).map(|part| Move::Cue { part, call, counts, paid: paid() }))
                }
                Beat::Joint(joint) => {
                    moves.extend(part(&joint.parts[0].0).map(|_| Move::Joint { joint, counts, paid: paid() }))
                }
                Beat::Fight(fight) => {
                    let here = fight.0.ids().next().is_some_and(|id| part(&id).is_some());
                    moves.extend(here.then_some(Move::Fight { arena: &fight.0, order: &fight.1, counts }));
                }
                Beat::Sky(outlook) => moves.push(Move::Sky(*outlook)),
                Beat::Pass(stretch, only_while) => moves.extend(cast.iter().enumerate().filter_map(|(part, id)| {
                    let role = &stretch.roles[stretch.roles.binary_search_by_key(id, |(id, _)| *id).ok()?].1;
                    Some(Move::Pass { part, role, from: stretch.from, until: stretch.until, only_while: *only_while })
                })),
            }
        }
        Self {
            rules,
            cast,
            moves,
            watch,
            melee: state.melee.clone(),
            opening: cast.iter().map(|id| Part::opening(*id, state)).collect(),
        }
    }

    /// The strand as a procedure that leaves out the ageing of some scores.
    pub fn blind_to<'s>(&'s self, blind: &'s Blind) -> Run<'s> {
        Run { strand: self, blind }
    }
}

pub struct Run<'a> {
    strand: &'a Strand<'a>,
    blind: &'a Blind,
}

impl Run<'_> {
    fn act<C: Chance, T>(
        &self,
        (scene, part): (&mut Scene, usize),
        (role, now): (&Role, Time),
        chance: &mut C,
        rule: impl FnOnce(&mut Actor<C, Silent>) -> T,
    ) -> T {
        let (rules, part) = (self.strand.rules, &mut scene.parts[part]);
        let setting = Setting { sky: scene.sky, ..role.setting(rules, now, self.blind) };
        let result = rule(&mut Actor { setting, condition: &mut part.condition, chance, log: &mut Silent });
        part.fell = part.fell || role.look(rules, now, &part.condition, |me| me.status() != Status::Up);
        result
    }

    fn part(&self, id: Id) -> usize {
        self.strand.cast.partition_point(|other| *other < id)
    }

    fn enter(&self, scene: &Scene, arena: &Arena, chance: &mut impl Chance) -> Bout {
        self.blind.reads_all();
        let conditions = arena.ids().map(|id| &scene.parts[self.part(id)].condition);
        Bout::enter(arena, &scene.melee, conditions, scene.sky.map_or(0, |sky| sky.wind), chance)
    }

    fn leave(&self, scene: &mut Scene, arena: &Arena, bout: &Bout, counts: bool, (outcome, rounds): (Outcome, f64)) {
        let (melee, conditions) = bout.leave(arena, 0);
        for ((id, condition), (fell, fate)) in arena.ids().zip(conditions).zip(bout.fates()) {
            let part = &mut scene.parts[self.part(id)];
            *part = Part {
                condition,
                fell: part.fell || fell,
                outcome: if counts && bout.ending.is_some() { fate } else { part.outcome },
            };
        }
        scene.melee = melee;
        scene.fought = counts.then_some((outcome, rounds.to_bits()));
    }

    fn stage(&self, scene: &Scene) -> Option<(usize, Option<Time>)> {
        (scene.next < self.strand.moves.len()).then_some((scene.next, scene.at))
    }
}

impl Procedure for Run<'_> {
    type State = Scene;
    type Stage = (usize, Option<Time>);

    fn start(&self) -> (Scene, Option<Self::Stage>) {
        let scene = Scene {
            next: 0,
            at: None,
            sky: None,
            parts: self.strand.opening.clone(),
            melee: self.strand.melee.clone(),
            fought: None,
            balked: false,
        };
        let stage = self.stage(&scene);
        (scene, stage)
    }

    fn step(&self, scene: &mut Scene, chance: &mut impl Chance) -> Option<Self::Stage> {
        match self.strand.moves[scene.next] {
            Move::Cue { part, call, counts, paid } => {
                let outcome = self.act((scene, part), (&call.role, call.now), chance, |actor| actor.take(&call.cue));
                scene.balked |= paid && outcome == REFUSED;
                scene.parts[part].outcome = if counts { outcome } else { DONE };
            }
            Move::Joint { joint, counts, paid } => {
                let cast = self.strand.cast.iter().copied().zip(scene.parts.iter_mut().map(|part| &mut part.condition));
                let outcome =
                    joint.run((self.strand.rules, scene.sky, self.blind, &scene.melee), cast, chance, &mut Silent);
                scene.balked |= paid && outcome == REFUSED;
                for (position, (id, role)) in (1..).zip(&joint.parts) {
                    let part = self.part(*id);
                    self.act((scene, part), (role, joint.now), chance, |_| ());
                    scene.parts[part].outcome = if counts && position == joint.parts.len() { outcome } else { DONE };
                }
            }
            Move::Fight { arena, order, counts } => {
                let mut bout = self.enter(scene, arena, chance);
                let (outcome, rounds) = bout.obey(arena, order, chance, &mut Silent);
                self.leave(scene, arena, &bout, counts && order.has_outcome(), (outcome, rounds as f64));
            }
            Move::Sky(outlook) => {
                scene.sky =
                    outlook.map(|outlook| chance.tabulated::<Outlook>(self.strand.rules, outlook, "", &mut Silent));
            }
            Move::Pass { part, role, from, until, only_while } => {
                let begun = scene.at;
                // A step ends at the next thing due, so that equal states meet there whatever their past.
                scene.at = self.act((scene, part), (role, begun.unwrap_or(from)), chance, |actor| {
                    if begun.is_some() {
                        actor.meet()
                    } else {
                        actor.resume()
                    }
                    if only_while.is_some_and(|kind| !actor.condition.awaits(kind)) {
                        return None;
                    }
                    let next = actor.figure().next_due().map(|timer| timer.at).filter(|at| *at <= until);
                    actor.advance(next.unwrap_or(until));
                    next
                });
            }
        }
        scene.next += usize::from(scene.at.is_none());
        self.stage(scene)
    }

    /// A fight to the end is a procedure of its own, with loops and a far smaller state.
    fn leap(&self, scene: &Scene, limits: Limits) -> Result<Option<Leap<Self>>, TooLarge> {
        let Move::Fight { arena, order: Order::Auto, counts } = self.strand.moves[scene.next] else { return Ok(None) };
        let mut opening = self.enter(scene, arena, &mut Seeded::new(0, 0));
        let long = opening.stop_counting(arena);
        let solution = solve(&ToTheEnd { arena, opening, long }, limits, self.strand.watch)?;
        // A fight that may never end is called off in play, after more rounds than the solver counts.
        if solution.cut_off > 1e-9 || solution.mean_steps > MOST_ROUNDS as f64 / 10.0 {
            return Err(TooLarge::Branches);
        }
        let (mut landings, mut chance) = (Vec::new(), Enumerating::default());
        let mut land = |bout: &Bout, probability: f64| {
            let mut scene = Scene { next: scene.next + 1, ..scene.clone() };
            self.leave(&mut scene, arena, bout, counts, (bout.ending.map_or(DONE, Ending::word), solution.mean_steps));
            let stage = self.stage(&scene);
            landings.extend((probability > 0.0).then_some((scene, stage, probability)));
        };
        for ((bout, _), shares) in solution.ends.iter().zip(solution.by_count.chunks(long.unwrap_or(0) + 1)) {
            let (brief, tiring) = shares.split_at(long.unwrap_or(1));
            land(bout, brief.iter().sum());
            for share in tiring {
                let tire = |chance: &mut Enumerating| {
                    let mut bout = bout.clone();
                    bout.tire(arena, chance);
                    bout
                };
                chance.for_each(tire, |bout, probability| land(&bout, share * probability))?;
            }
        }
        Ok(Some(Leap { landings, cut_off: solution.cut_off, branches: solution.branches }))
    }
}

struct ToTheEnd<'a> {
    arena: &'a Arena,
    opening: Bout,
    /// The rounds that would make it a long fight, where that matters.
    long: Option<usize>,
}

impl Procedure for ToTheEnd<'_> {
    type State = Bout;
    type Stage = i32;

    fn start(&self) -> (Bout, Option<i32>) {
        (self.opening.clone(), self.opening.stage())
    }

    fn step(&self, bout: &mut Bout, chance: &mut impl Chance) -> Option<i32> {
        bout.step(self.arena, chance, &mut Silent);
        bout.stage()
    }

    fn counts(&self, bout: &Bout) -> bool {
        bout.is_round_over(self.arena)
    }

    fn counts_up_to(&self) -> usize {
        self.long.unwrap_or(0)
    }
}
