//! What the symptoms of a poison or a disease do to whatever the sufferer tries.

use astragal_dice::Dice;
use astragal_dice::chance::{Chance, Log};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::characters::SkillName;
use crate::checks::{GradeName, Handicap};
use crate::clock::Due;
use crate::effects::{Effect, Target};
use crate::figure::Reason;
use crate::formula::Formula;
use crate::{Actor, Figure, Name, Note, Outcome, Status, seen};

/// They were sick, in place of doing it.
const SICK: Outcome = "sick";

#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Symptom {
    /// The grade of difficulty that the symptom puts on every skill.
    pub grade: Option<GradeName>,
    /// The sufferer cannot act.
    pub helpless: bool,
    /// A poison that went in at a limb leaves only that limb `helpless`.
    pub local: bool,
    /// The sufferer is in pain, as `hazards.agony` has it: where a poison went in, or else all over.
    pub agonises: bool,
    /// Effort may make the sufferer sick, as `hazards.nausea` has it.
    pub sickens: bool,
    /// Whoever cares for the sufferer is exposed to the poison or the disease.
    pub contagious: bool,
    /// The sufferer can keep no food down.
    pub starves: bool,
    /// Each toll costs a class of fatigue, as loss of blood.
    pub bleeds: bool,
    /// Each toll is a round without breath, as `hazards.air.lungs` has it.
    pub suffocates: bool,
    /// The rounds after which the symptom kills.
    pub dies_in: Option<Formula>,
    /// The skill with which a healer who beats the potency stops the symptom's toll.
    pub eased_by: Option<SkillName>,
}

#[derive(Debug, Deserialize, JsonSchema)]
pub struct Agony {
    /// The skill that a roll must also be within.
    pub within: SkillName,
    /// The rolls that succeed however low that skill is, from 01 up.
    pub least: u8,
    /// The skills that make no use of the body, and that pain leaves alone.
    pub spares: Vec<Name>,
}

#[derive(Debug, Deserialize, JsonSchema)]
pub struct Nausea {
    /// The skill that is rolled before each check that strains, and in each round of a fight or a sprint.
    pub against: SkillName,
    /// The skills whose checks strain.
    pub strains: Vec<Name>,
    /// The rounds for which someone who fails cannot act.
    pub rounds: Dice,
    /// The word for them meanwhile.
    pub says: Name,
}

impl Symptom {
    /// What it puts on someone, into whom its cause may have gone at a location.
    pub(super) fn targets(&self, me: Figure, entered: Option<Name>) -> impl Iterator<Item = Target> + use<> {
        let limb = entered.filter(|at| self.local && me.part(*at).stages.iter().any(|stage| stage.severs));
        let helpless = self.helpless.then_some(limb.map_or(Target::Helpless, Target::Numb));
        let agony = self.agonises.then_some(Target::Agony(entered));
        [self.grade.map(|grade| Target::Grade(grade.0)), helpless, agony].into_iter().flatten()
    }
}

impl Figure<'_> {
    /// What fatigue and pain do to their rolls.
    pub fn handicap(self) -> Handicap {
        self.handicap_using(None)
    }

    /// The same for one skill, which they may be `using` a location for.
    pub(crate) fn handicap_at(self, skill: Name, using: Option<Name>) -> Handicap {
        let is_spared = self.rules.hazards.agony.as_ref().is_none_or(|agony| agony.spares.contains(&skill));
        if is_spared { self.weariness() } else { self.handicap_using(using) }
    }

    /// A fight uses every location.
    fn handicap_using(self, using: Option<Name>) -> Handicap {
        let hurts = |(effect, _): (Effect, _)| matches!(effect.target, Target::Agony(at) if at.is_none() || at == using || self.routine.activity.bout);
        let agony = self.rules.hazards.agony.as_ref().filter(|_| self.effects().any(hurts));
        let ceiling = agony.map(|it| u8::try_from(self.learnt(it.within.0)).unwrap_or(u8::MAX).max(it.least));
        Handicap { ceiling, ..self.weariness() }
    }

    /// Why being sick keeps them from acting, if it does.
    pub(crate) fn retching(self) -> Option<Reason> {
        let says = self.rules.hazards.nausea.as_ref()?.says;
        self.effects().any(|(effect, _)| effect.label == says).then_some(Reason { says, from: None })
    }

    fn is_queasy_in_a_bout(self) -> bool {
        self.routine.activity.bout && self.routine.activity.exerts && self.shows_symptom(|it| it.sickens)
    }
}

impl<C: Chance, L: Log<Note>> Actor<'_, C, L> {
    pub(crate) fn heed_nausea(&mut self) {
        if self.figure().is_queasy_in_a_bout() {
            self.condition.keep(true, self.next_round(), Due::Retch);
        }
    }

    /// A round of a fight or a sprint begins.
    pub(crate) fn retch(&mut self) {
        if self.figure().is_queasy_in_a_bout() {
            self.heed_nausea();
            self.risk_vomiting();
        }
    }

    /// The outcome for someone whom the effort of a skill makes sick.
    pub(crate) fn strain_at(&mut self, skill: Name) -> Option<Outcome> {
        let nausea = self.rules.hazards.nausea.as_ref().filter(|_| self.figure().shows_symptom(|it| it.sickens))?;
        let listed = self.rules.listing(skill).map_or(skill, |(name, _)| name);
        (nausea.strains.contains(&listed) && self.risk_vomiting()).then_some(SICK)
    }

    fn risk_vomiting(&mut self) -> bool {
        let is_fit = self.figure().status() == Status::Up && self.figure().retching().is_none();
        let Some(nausea) = self.setting.rules.hazards.nausea.as_ref().filter(|_| is_fit) else { return false };
        if self.withstand(nausea.against.0, &"nausea", None) {
            return false;
        }
        let rounds = self.points(&format_args!("rounds of {}", nausea.says), &nausea.rounds).max(1);
        let span = i64::from(rounds) * self.rules.units.round;
        let effect = Effect { label: nausea.says, target: Target::Defenceless, amount: 0 };
        self.condition.schedule(self.now + span, Due::Expire(effect));
        self.tell(|me| Note {
            text: format!("{me} is {}, and cannot act for {}.", nausea.says, crate::name::counted(rounds, "round")),
            ..seen!("{} is {}.", me, nausea.says).into()
        });
        true
    }
}
