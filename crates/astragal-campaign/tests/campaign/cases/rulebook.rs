//! Changes of rules.

use super::Case;

pub const CASES: &[Case] = &[];
