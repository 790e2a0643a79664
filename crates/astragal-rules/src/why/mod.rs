//! Why a number on a sheet is what it is: its parts, and the rule behind each.
//!
//! The number itself always comes from the rule that play uses. A part is one that the rule names, or the difference
//! that something makes to it, and whatever the parts fall short by is shown as [`UNEXPLAINED`].

mod arms;
mod body;
mod load;
mod part;
mod scores;
mod topic;
mod working;

pub use self::part::{Amount, Citation, Part, Source, UNEXPLAINED};
use crate::load::Node;
use crate::{Figure, Sheet};

pub struct Why<'a> {
    pub me: Figure<'a>,
    /// As it was written, before their profile filled it out.
    pub sheet: &'a Sheet,
    /// The tree that the rules were read from.
    pub book: &'a Node,
}
