//! What is carried.

use super::Case;

pub const CASES: &[Case] = &[];
