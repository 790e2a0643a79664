//! What someone carries, and what it costs them.

use serde::Deserialize;

#[derive(Debug, Default, Deserialize)]
pub struct Load {}

impl Load {
    pub(crate) fn flaw(&self, _: &crate::Rules) -> Option<crate::rules::Flaw> {
        None
    }
}

#[derive(Clone, Debug)]
pub enum Cue {}

impl<C: astragal_dice::chance::Chance, L: astragal_dice::chance::Log<crate::Note>> crate::Actor<'_, C, L> {
    pub(crate) fn take_load(&mut self, cue: &Cue) -> crate::Outcome {
        match *cue {}
    }
}

#[derive(Clone, Debug)]
pub enum JointCue {}

impl<C: astragal_dice::chance::Chance, L: astragal_dice::chance::Log<(usize, crate::Note)>> crate::Troupe<'_, C, L> {
    pub fn take_load(&mut self, cue: &JointCue) -> crate::Outcome {
        match *cue {}
    }
}
