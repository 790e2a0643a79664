//! Picking by lot.

use astragal_dice::Faces;

use super::Names;
use crate::Name;

/// How many names are tried at each length before a longer one is.
const TRIES: usize = 20;

pub(super) trait Lots: Faces {
    /// Whether a chance of one in `count` comes up.
    fn one_in(&mut self, count: u32) -> bool {
        self.face(count) == 1
    }

    fn one<T>(&mut self, among: impl IntoIterator<Item = T>) -> Option<T> {
        let mut among: Vec<_> = among.into_iter().collect();
        (!among.is_empty()).then(|| among.swap_remove(self.face(among.len() as u32) as usize - 1))
    }

    fn shuffled<T>(&mut self, things: impl IntoIterator<Item = T>) -> Vec<T> {
        let mut things: Vec<_> = things.into_iter().collect();
        for last in (1..things.len()).rev() {
            things.swap(last, self.face(last as u32 + 1) as usize - 1);
        }
        things
    }
}

impl<F: Faces> Lots for F {}

impl Names {
    pub(super) fn draw(&self, taken: impl Fn(Name) -> bool, lots: &mut impl Faces) -> Name {
        let mut tried = 0;
        loop {
            let parts = std::iter::once(&self.starts).chain(std::iter::repeat_n(&self.ends, 1 + tried / TRIES));
            let name: String = parts.filter_map(|parts| lots.one(parts)).map(|part| part.as_str()).collect();
            let name = Name::new(&name);
            if !taken(name) {
                return name;
            }
            tried += 1;
        }
    }
}
