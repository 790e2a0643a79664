//! Dice.

pub mod chance;
