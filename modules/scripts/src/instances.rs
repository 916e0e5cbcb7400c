//! Each world's running scripts. They are only caches of the images in the state.

use std::sync::{Arc, Mutex, PoisonError, Weak};

use samestep_core::{Cache, Definition, Setting, Setup, Tick, View};

use crate::limits::{MAX_MEMORY_BYTES, MAX_NAME_BYTES, MAX_SCRIPTS};
use crate::sandbox::{Machine, Module};
use crate::state::{self, Extent, Watch, Word, all, edit};

pub(crate) const MEMORY_ID: &str = "sim.scripts.memory_mib";
const MEMORY: Setting<i64> = Setting::new(MEMORY_ID);

/// The modules that a game's worlds have used lately, the latest last. A client that predicts has
/// two worlds, and translating takes as long as many ticks.
#[derive(Default)]
pub(crate) struct Translations(Mutex<Vec<Arc<Module>>>);

/// Those that any game of this process still holds, since `check` defines a game on every tick.
static LIVE_MODULES: Mutex<Vec<Weak<Module>>> = Mutex::new(Vec::new());

fn translated(game: &Definition, bytes: &[u8]) -> Result<Arc<Module>, String> {
    const KEPT: usize = 8;
    let shared = game.extension::<Translations>().ok_or("this game has not installed scripts")?;
    let living = || LIVE_MODULES.lock().unwrap_or_else(PoisonError::into_inner);
    living().retain(|module| module.strong_count() > 0);
    let found = living().iter().filter_map(Weak::upgrade).find(|module| module.bytes == bytes);
    let module = match found {
        Some(module) => module,
        None => {
            let module = Arc::new(Module::new(bytes)?);
            living().push(Arc::downgrade(&module));
            module
        }
    };
    let mut kept = shared.0.lock().unwrap_or_else(PoisonError::into_inner);
    kept.retain(|other| !Arc::ptr_eq(other, &module));
    kept.push(module.clone());
    let excess = kept.len().saturating_sub(KEPT);
    kept.drain(..excess);
    Ok(module)
}

pub(crate) struct Instance {
    pub(crate) name: String,
    pub(crate) module: Arc<Module>,
    pub(crate) machine: Machine,
    /// Whether the machine equals the state's image plus its own calls since.
    is_current: bool,
}

/// The place of the script at fault, and the cause.
pub(crate) type Refusal = (usize, String);

/// Checks the scripts of a set-up, and makes a machine for each.
pub(crate) fn instantiate(game: &Definition, setup: &Setup) -> Result<Vec<Instance>, Refusal> {
    let scripts = state::code(setup).ok_or((0, "the list of scripts is unsound".to_owned()))?;
    if scripts.len() > MAX_SCRIPTS {
        return Err((MAX_SCRIPTS, format!("a match has at most {MAX_SCRIPTS} scripts")));
    }
    let limit =
        ((game.setting(MEMORY) as usize) << 20).min(MAX_MEMORY_BYTES / scripts.len().max(1));
    let instance = |place: usize| {
        let (name, bytes) = scripts[place];
        if name.is_empty() || name.len() > MAX_NAME_BYTES || name.contains(char::is_control) {
            return Err(format!("a script's name has from 1 to {MAX_NAME_BYTES} bytes of text"));
        } else if scripts[..place].iter().any(|(other, _)| *other == name) {
            return Err(format!("two scripts are called `{name}`; rename one"));
        }
        let refuse = |cause: String| {
            format!("`{name}` is refused: {}", cause.replace(char::is_control, " "))
        };
        let module = translated(game, bytes).map_err(refuse)?;
        let machine = Machine::new(module.clone(), limit).map_err(refuse)?;
        Ok(Instance { name: name.to_owned(), module, machine, is_current: false })
    };
    (0..scripts.len()).map(|place| instance(place).map_err(|cause| (place, cause))).collect()
}

impl Instance {
    pub(crate) fn catch_up(&mut self, view: &View<'_>, script: usize) -> Result<(), String> {
        if !self.is_current {
            self.machine.load(state::image(view, script))?;
            self.is_current = true;
        }
        Ok(())
    }

    /// Marks it as stale, so that it loads the state's image before its next call.
    pub(crate) fn mark_stale(&mut self) {
        self.is_current = false;
    }

    /// Marks it as current, at the start of a match.
    pub(crate) fn mark_current(&mut self) {
        self.is_current = true;
    }

    pub(crate) fn has_unsaved_calls(&self) -> bool {
        self.is_current && self.machine.calls() > 0
    }

    pub(crate) fn save(&mut self, tick: &mut Tick<'_>, script: usize) {
        let (old, words) = (state::image_span(tick, script), self.machine.image_words());
        if old.len() != words {
            edit(tick).splice(old.clone(), &vec![Word::default(); words]);
            edit(tick).splice(script..script + 1, &[Extent { words: words as u32 }]);
        }
        self.machine.save(bytemuck::cast_slice_mut(&mut edit::<Word>(tick)[old.start..][..words]));
    }
}

/// A restore keeps it only within one match, whose set-up is the same.
pub(crate) struct Instances {
    pub(crate) game: Definition,
    pub(crate) all: Option<Vec<Instance>>,
}

impl Cache for Instances {
    const ID: &'static str = "sim.scripts.instances";
    const SURVIVES_RESTORE: bool = true;

    fn new(game: &Definition) -> Self {
        Self { game: game.clone(), all: None }
    }
}

/// Whether the world has gone on without a restore since its instances last ran.
pub(crate) struct Continuity(pub(crate) bool);

impl Cache for Continuity {
    const ID: &'static str = "sim.scripts.continuity";

    fn new(_: &Definition) -> Self {
        Self(false)
    }
}

/// Refuses a saved state that its scripts could not have left.
pub(crate) fn check_saved(view: &View<'_>) -> Result<(), String> {
    let game = view.cache::<Instances>().game.clone();
    let mut instances = instantiate(&game, view.setup()).map_err(|(_, cause)| cause)?;
    let (extents, watches) = (all::<Extent>(view), all::<Watch>(view));
    let words: u64 = extents.iter().map(|extent| u64::from(extent.words)).sum();
    let last_serial = view.singleton::<state::Counters>().last_serial;
    if extents.len() != instances.len()
        || words != all::<Word>(view).len() as u64
        || watches.len() > crate::limits::MAX_WATCHES
        || !watches.is_sorted_by(|a, b| a.serial < b.serial)
        || watches
            .iter()
            .any(|it| usize::from(it.script) >= instances.len() || it.serial > last_serial)
    {
        return Err("the scripts' state does not fit the scripts".to_owned());
    }
    instances.iter_mut().enumerate().try_for_each(|(script, instance)| {
        instance
            .catch_up(view, script)
            .map_err(|cause| format!("script `{}`: {cause}", instance.name))
    })
}
