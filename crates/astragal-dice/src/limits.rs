//! How large an expression may be.
//!
//! The limits are far above real use. They make a stranger's text safe to read and roll: no total can overflow and
//! no roll can go on for ever.

/// The most dice in one expression, before rerolls and explosions.
pub const MAX_DICE: u32 = 10_000;

/// The most dice that `kh` or `kl` can choose among.
pub const MAX_RANKED: u32 = 1_000;

/// The most sides on a die.
pub const MAX_SIDES: u32 = 1_000_000;

/// The most times that one die explodes. Its last throw then counts as it lies.
pub const MAX_EXPLOSIONS: u32 = 100;

/// The largest size of a written number, of a dice total, and of any step on the way to that total.
pub const MAX_TOTAL: i64 = 1_000_000_000_000_000;

/// The most numbers, names and groups of dice in one expression.
pub const MAX_TERMS: u32 = 500;

/// The deepest nesting of brackets and functions.
pub const MAX_NESTING: u32 = 64;

/// The longest text, in bytes.
pub const MAX_LENGTH: usize = 32_768;
