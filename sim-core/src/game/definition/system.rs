//! How a system is declared, and what it becomes when the game is frozen.

use samestep_config::{ConfigError, Digest, Key};

use super::{Catalogue, Kind};
use crate::game::access::{Batch, Selection, Term, Tick};
use crate::game::world::state::State;
use crate::reflect::Record;

/// When a system runs. A tick applies input, commands and timers, then runs the last three phases.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Phase {
    /// Once, to read the set-up and produce tick 0.
    Start,
    /// For deciding what to do.
    Early,
    /// For doing it.
    #[default]
    Update,
    /// For the consequences.
    Late,
}

/// A system's stable ID and its place in the order: by phase, then before and after, then ID.
///
/// A `&str` converts into one that runs in [`Phase::Update`].
#[derive(Clone, Debug, Default)]
pub struct System {
    pub(crate) id: String,
    pub(crate) phase: Phase,
    pub(crate) is_last: bool,
    pub(crate) after: Vec<String>,
    pub(crate) before: Vec<String>,
    pub(crate) before_if_present: Vec<String>,
    without: Vec<String>,
    lookups: Vec<String>,
    edited_lists: Vec<String>,
    /// The field lists of the types in `without`, which no later use would check.
    pub(super) digests: Vec<(String, Digest)>,
}

impl System {
    /// A system with this ID in [`Phase::Update`].
    pub fn new(id: &str) -> Self {
        Self { id: id.to_owned(), ..Self::default() }
    }

    /// Runs it in another phase.
    pub fn phase(self, phase: Phase) -> Self {
        Self { phase, ..self }
    }

    /// Runs it after the other systems of its phase, except those that are also `last` or must run
    /// after it.
    pub fn last(self) -> Self {
        Self { is_last: true, ..self }
    }

    /// Runs it after the system with this ID, which must exist.
    pub fn after(mut self, id: &str) -> Self {
        self.after.push(id.to_owned());
        self
    }

    /// Runs it before the system with this ID, which must exist.
    pub fn before(mut self, id: &str) -> Self {
        self.before.push(id.to_owned());
        self
    }

    /// Runs it before the system with this ID, if the game has that one when it is frozen.
    pub fn before_if_present(mut self, id: &str) -> Self {
        self.before_if_present.push(id.to_owned());
        self
    }

    /// Makes a parallel system skip entities that have the component `T`.
    pub fn without<T: Record>(mut self) -> Self {
        self.digests.push((T::ID.to_owned(), T::DIGEST));
        self.without_id(T::ID)
    }

    /// Lets a parallel system read the component or list `T` of any entity. It may not write it.
    pub fn looks_up<T: Record>(self) -> Self {
        self.looks_up_id(T::ID)
    }

    /// Lets a parallel system edit its own entity's list of `T`.
    pub fn edits_list<T: Record>(self) -> Self {
        self.edits_list_id(T::ID)
    }

    /// [`without`](Self::without) for a type that is known only by its ID.
    pub fn without_id(mut self, id: &str) -> Self {
        self.without.push(id.to_owned());
        self
    }

    /// [`looks_up`](Self::looks_up) for a type that is known only by its ID.
    pub fn looks_up_id(mut self, id: &str) -> Self {
        self.lookups.push(id.to_owned());
        self
    }

    /// [`edits_list`](Self::edits_list) for a type that is known only by its ID.
    pub fn edits_list_id(mut self, id: &str) -> Self {
        self.edited_lists.push(id.to_owned());
        self
    }

    pub(crate) fn require_no_access(&self) -> Result<(), ConfigError> {
        let Some(id) = self.without.iter().chain(&self.lookups).chain(&self.edited_lists).next()
        else {
            return Ok(());
        };
        Err(ConfigError::new(
            &self.id,
            format!("only a parallel system filters by or declares `{id}`"),
        ))
    }

    /// Resolves what a parallel system declared, refusing anything that could race.
    pub(crate) fn access(
        &self,
        terms: &[(String, Term)],
        components: &Catalogue,
        lists: &Catalogue,
    ) -> Result<Access, ConfigError> {
        let refuse = |id: &str, cause: &str| ConfigError::new(&self.id, format!("`{id}` {cause}"));
        let slot = |catalogue: &Catalogue, kind: Kind, id: &str| {
            let unknown = |_| refuse(id, &format!("is not a registered {}", kind.name()));
            catalogue.slot(Key::of(id)).map_err(unknown)
        };
        let mut access = Access {
            selection: Selection::default(),
            excluded: Vec::new(),
            readable_columns: vec![false; components.schemas().len()],
            readable_lists: vec![false; lists.schemas().len()],
            edited_lists: Vec::new(),
        };
        for (id, term) in terms {
            let pushed = access.selection.push(components, *term);
            let slot =
                pushed.map_err(|error| refuse(id, &format!("cannot be a parameter: {error}")))?;
            access.readable_columns[slot] = !term.writes;
        }
        for id in &self.without {
            access.excluded.push(slot(components, Kind::Component, id)?);
        }
        for id in &self.edited_lists {
            access.edited_lists.push(slot(lists, Kind::List, id)?);
        }
        for id in &self.lookups {
            let writes_it = terms.iter().any(|(written, term)| term.writes && written == id);
            if writes_it || self.edited_lists.contains(id) {
                let cause = "is both written and looked up, so the result would depend on thread \
                             timing; look up a copy that an earlier system made, or send a message";
                return Err(refuse(id, cause));
            }
            let list = lists.slot(Key::of(id)).map(|slot| access.readable_lists[slot] = true);
            match slot(components, Kind::Component, id) {
                Ok(slot) => access.readable_columns[slot] = true,
                Err(error) if list.is_err() => return Err(error),
                Err(_) => {}
            }
        }
        Ok(access)
    }
}

impl From<&str> for System {
    fn from(id: &str) -> Self {
        Self::new(id)
    }
}

/// What a parallel system may touch, by slot. Nothing that is readable is also written.
pub(crate) struct Access {
    pub(crate) selection: Selection,
    pub(crate) excluded: Vec<usize>,
    pub(crate) readable_columns: Vec<bool>,
    pub(crate) readable_lists: Vec<bool>,
    pub(crate) edited_lists: Vec<usize>,
}

impl Access {
    /// Which of 64 entity indices the system runs for.
    #[inline]
    pub(crate) fn matches(&self, state: &State, word: usize) -> u64 {
        let excluded = self.excluded.iter().map(|&slot| state.columns[slot].present().word(word));
        excluded.fold(self.selection.word(state, word), |bits, excluded| bits & !excluded)
    }
}

/// `A` is a parallel system's parameters: first as declared, then resolved to an [`Access`].
pub(crate) enum Body<A> {
    Serial(Box<dyn Fn(&mut Tick<'_>) + Send + Sync>),
    Parallel(A, Box<dyn Fn(&mut Batch<'_, '_>) + Send + Sync>),
}

pub(crate) struct Scheduled {
    pub(crate) id: String,
    pub(crate) key: Key,
    pub(crate) phase: Phase,
    pub(crate) body: Body<Access>,
}
