//! Lets modules refuse a loaded match that their start systems would not have begun.

use std::sync::Arc;

use crate::access::{Hold, Scope};
use crate::format::FormatError;
use crate::simulation::contain_panic;
use crate::world::{Environment, World};
use crate::{Builder, Snapshot, View};

pub(crate) type LoadCheck = Box<dyn Fn(&View<'_>) -> Result<(), String> + Send + Sync>;

impl Builder {
    /// Has `check` look at every snapshot that is loaded or migrated, and give the cause if it must
    /// be refused. It must accept whatever a match can reach.
    #[doc(hidden)]
    pub fn check_on_load(
        &mut self,
        check: impl Fn(&View<'_>) -> Result<(), String> + Send + Sync + 'static,
    ) {
        self.load_checks.push(Box::new(check));
    }
}

impl Snapshot {
    pub(super) fn checked_by_modules(self) -> Result<Self, FormatError> {
        let Self { definition, setup, state } = self;
        let environment = Environment::new(&definition, Arc::clone(&setup), 1);
        let world = World::new(state);
        let view = View::new(&environment, Hold::Shared(&world), Scope::Everything);
        contain_panic(&environment.failure, || {
            if let Err(cause) = definition.rules().load_checks.iter().try_for_each(|it| it(&view)) {
                environment.failure.raise(cause);
            }
        });
        match environment.failure.take() {
            Some(cause) => Err(FormatError::Inconsistent(cause)),
            None => Ok(Self { definition, setup, state: world.state }),
        }
    }
}
