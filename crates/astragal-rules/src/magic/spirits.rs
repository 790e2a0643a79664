//! Spirit combat.

use astragal_dice::chance::{Chance, Log};

use crate::combat::Ending;
use crate::name::counted;
use crate::{DONE, Note, Outcome, Troupe};

/// Both still have magic points.
pub const UNDECIDED: Outcome = "undecided";

impl<C: Chance, L: Log<(usize, Note)>> Troupe<'_, C, L> {
    /// Both attack at once, with the magic points that they had when the round began.
    pub(super) fn spirit_round(&mut self, round: i32) -> Outcome {
        let Some(rule) = &self.parts[0].0.rules.magic.spirit_combat else { return DONE };
        let points = self.spirits();
        if let Some(part) = points.iter().position(|points| *points == 0) {
            if round == 1 {
                self.with(part, |it| it.tell(|me| format!("{me} has no magic points to fight with.")));
            }
            return self.spirits_ending();
        }
        for (part, foe) in [(0, 1), (1, 0)] {
            let them = self.figure(foe);
            let (name, defence) = (them.profile.sheet.name, points[foe] + them.by_spells(|it| &it.screens));
            let drains = self.with(part, |attacker| {
                let wins = attacker.overcome(format_args!("round {round}"), points[part], name, defence);
                wins.then(|| attacker.points(&"magic points drained", &rule.drains))
            });
            let Some(drains) = drains else { continue };
            self.with(foe, |loser| {
                let lost = loser.lose_magic_points(drains);
                loser.tell(|me| {
                    let beaten =
                        if me.magic_points() == 0 { " Beaten, and open to possession or binding." } else { "" };
                    format!("{me} loses {}: {}.{beaten}", counted(lost, "magic point"), me.reserve())
                });
            });
            if self.figure(foe).magic_points() == 0 {
                self.with(part, |winner| winner.learn_from_overcoming());
            }
        }
        self.spirits_ending()
    }

    fn spirits(&self) -> [i32; 2] {
        [0, 1].map(|part| if self.figure(part).condition.dead { 0 } else { self.figure(part).magic_points() })
    }

    fn spirits_ending(&self) -> Outcome {
        Ending::of(self.spirits().map(|points| points > 0)).map_or(UNDECIDED, Ending::word)
    }
}
