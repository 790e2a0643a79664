//! The actions that are solved, simulated and played, to see that the three agree.

mod care;
mod creation;
mod fights;
mod gear;
mod growth;
mod magic;
mod rulebook;
mod trade;
mod world;

pub use self::world::TODAY;

/// A pack, lines to play first, and the lines whose odds are compared.
pub type Case = (&'static str, &'static [&'static str], &'static [&'static str]);

pub fn all() -> Vec<(&'static str, Vec<&'static str>, &'static [&'static str])> {
    let world = world::CASES.iter().map(|(first, lines)| ("bronze", [&world::CAST, *first].concat(), *lines));
    let others = [
        care::CASES,
        creation::CASES,
        fights::CASES,
        growth::CASES,
        magic::CASES,
        gear::CASES,
        trade::CASES,
        rulebook::CASES,
    ]
    .concat();
    world.chain(others.into_iter().map(|(pack, first, lines)| (pack, first.to_vec(), lines))).collect()
}
