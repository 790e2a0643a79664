//! Money and goods.

use super::Case;

pub const CASES: &[Case] = &[];
