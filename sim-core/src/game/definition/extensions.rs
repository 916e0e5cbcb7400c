//! Data that modules share, such as the hooks that one offers and others register.

use std::any::Any;

use super::{Builder, Definition};
use crate::game::access::View;

/// At most one value of each type.
#[derive(Default)]
pub(crate) struct Extensions(Vec<Box<dyn Any + Send + Sync>>);

impl Extensions {
    #[inline]
    fn get<T: Any>(&self) -> Option<&T> {
        self.0.iter().find_map(|value| value.downcast_ref())
    }
}

impl Builder {
    /// The game's one `T`, which begins as the default and cannot change after the freeze. A module
    /// keeps there what other modules register with it, such as hooks.
    ///
    /// It is not in the fingerprint, so a module that changes what it registers must raise its
    /// revision. Keep entries by ID, so that the order of the calls does not matter.
    pub fn extension<T: Any + Default + Send + Sync>(&mut self) -> &mut T {
        if self.extensions.get::<T>().is_none() {
            self.extensions.0.push(Box::new(T::default()));
        }
        self.extensions.0.iter_mut().find_map(|value| value.downcast_mut()).expect("it was added")
    }
}

impl Definition {
    /// The game's [`T`](Builder::extension), if anything asked the builder for it.
    pub fn extension<T: Any>(&self) -> Option<&T> {
        self.rules().extensions.get()
    }
}

impl<'w> View<'w> {
    /// The game's [`T`](Builder::extension), if anything asked the builder for it.
    #[inline]
    pub fn extension<T: Any>(&self) -> Option<&'w T> {
        self.rules.extensions.get()
    }
}
