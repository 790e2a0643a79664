//! A home for each sub-rule's tables, whose types a chance cannot know beforehand.

use std::any::{Any, TypeId};

/// One value of each type. There are only a handful, so a scan beats hashing.
#[derive(Debug, Default)]
pub(super) struct TypeMap(Vec<(TypeId, Box<dyn Any>)>);

impl TypeMap {
    #[inline]
    pub fn get_or_default<T: Any + Default>(&mut self) -> &mut T {
        let found = self.0.iter().position(|(id, _)| *id == TypeId::of::<T>());
        let index = found.unwrap_or_else(|| self.add::<T>());
        self.0[index].1.downcast_mut().expect("a value is filed under its own type")
    }

    #[cold]
    fn add<T: Any + Default>(&mut self) -> usize {
        self.0.push((TypeId::of::<T>(), Box::<T>::default()));
        self.0.len() - 1
    }
}
