//! Giving the builder a game's code.

use std::ffi::{c_char, c_void};
use std::mem::MaybeUninit;

use samestep_core::config::Key;
use samestep_core::{Builder, FrameBuffer, Kind, Phase, Sighting, System, Term};

use crate::arguments::{User, options, output, required, slice, ss_user, text};
use crate::builder::{declare, ss_builder};
use crate::definition::ss_definition;
use crate::math::ss_vector;
use crate::status::{Error, Outcome, guard, ss_status};
use crate::step::{lend_batch, ss_batch};
use crate::tick::ss_tick;
use crate::types::{Named, ss_entity, ss_type};
use crate::view::{lend_view, ss_view};

/// The system runs on every tick, after the early ones.
pub const SS_PHASE_UPDATE: u32 = 0;
/// The system runs once, to read the set-up and produce tick 0.
pub const SS_PHASE_START: u32 = 1;
/// The system runs on every tick, after commands and timers.
pub const SS_PHASE_EARLY: u32 = 2;
/// The system runs on every tick, last.
pub const SS_PHASE_LATE: u32 = 3;

/// The system runs for entities with this component, and reads it on any entity.
pub const SS_ACCESS_READ: u32 = 0;
/// The system runs for entities with this component, and changes its own entity's.
pub const SS_ACCESS_WRITE: u32 = 1;
/// The system skips entities with this component.
pub const SS_ACCESS_WITHOUT: u32 = 2;
/// The system reads this component or list on any entity.
pub const SS_ACCESS_LOOKUP: u32 = 3;
/// The system edits its own entity's list.
pub const SS_ACCESS_EDIT_LIST: u32 = 4;

/// One thing that a parallel system touches.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct ss_term {
    /// Reading or writing a type that has its fields declares it as a component.
    pub type_: *const ss_type,
    /// An `SS_ACCESS_` constant.
    pub access: u32,
}

/// A system's ID and its place in the order: by phase, then before and after, then ID. Start from
/// `ss_system_options_default`.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct ss_system_options {
    /// The size of this struct.
    pub size: usize,
    /// The stable ID.
    pub id: *const c_char,
    /// The IDs of systems that must run before it.
    pub after: *const *const c_char,
    /// How many.
    pub after_count: usize,
    /// The IDs of systems that must run after it.
    pub before: *const *const c_char,
    /// How many.
    pub before_count: usize,
    /// What a parallel system touches.
    pub terms: *const ss_term,
    /// How many.
    pub term_count: usize,
    /// An `SS_PHASE_` constant.
    pub phase: u32,
    /// Zero.
    pub reserved: u32,
}

/// # Safety
/// `given` must be null or as documented.
unsafe fn read_system(
    game: &mut Builder,
    given: *const ss_system_options,
) -> Outcome<(System, Vec<(String, Term)>)> {
    // SAFETY: the caller's guarantee covers every pointer here.
    unsafe {
        let given = options(given, size_of::<ss_system_options>())?;
        let phases = [Phase::Update, Phase::Start, Phase::Early, Phase::Late];
        let phase = phases
            .get(given.phase as usize)
            .ok_or_else(|| Error::invalid("an SS_PHASE_ constant", given.phase))?;
        let mut system = System::new(text(given.id, "id")?).phase(*phase);
        for &id in slice(given.after, given.after_count, "after")? {
            system = system.after(text(id, "after")?);
        }
        for &id in slice(given.before, given.before_count, "before")? {
            system = system.before(text(id, "before")?);
        }
        let mut terms = Vec::new();
        for term in slice(given.terms, given.term_count, "terms")? {
            let ty = Named::new(term.type_.as_ref())?;
            match term.access {
                SS_ACCESS_READ | SS_ACCESS_WRITE => {
                    if !ty.is_existing() {
                        game.imply(Kind::Component, ty.schema()?)?;
                    }
                    let writes = term.access == SS_ACCESS_WRITE;
                    terms.push((ty.id()?.to_owned(), Term { ty: ty.raw, writes }));
                }
                SS_ACCESS_WITHOUT => system = system.without_id(ty.id()?),
                SS_ACCESS_LOOKUP => system = system.looks_up_id(ty.id()?),
                SS_ACCESS_EDIT_LIST => system = system.edits_list_id(ty.id()?),
                access => return Err(Error::invalid("an SS_ACCESS_ constant", access)),
            }
        }
        Ok((system, terms))
    }
}

/// Adds a serial system, which may touch anything.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ss_builder_system(
    builder: Option<&mut ss_builder>,
    options: *const ss_system_options,
    run: Option<unsafe extern "C" fn(user: *mut c_void, tick: *mut ss_tick)>,
    user: Option<&ss_user>,
) -> ss_status {
    let user = User::new(user);
    declare(builder, |game| {
        // SAFETY: C passes null or options as documented.
        let ((system, _), run) = (unsafe { read_system(game, options) }?, required(run, "run")?);
        // SAFETY: C gave this callback for this data, and the tick outlives the call.
        game.system(system, move |tick| unsafe { run(user.data(), ss_tick::lend(tick)) });
        Ok(())
    })
}

/// Adds a system that is called, on any thread, for batches of the entities that match its terms.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ss_builder_parallel_system(
    builder: Option<&mut ss_builder>,
    options: *const ss_system_options,
    run: Option<unsafe extern "C" fn(user: *mut c_void, batch: *const ss_batch)>,
    user: Option<&ss_user>,
) -> ss_status {
    let user = User::new(user);
    declare(builder, |game| {
        // SAFETY: C passes null or options as documented.
        let ((system, terms), run) =
            (unsafe { read_system(game, options) }?, required(run, "run")?);
        // SAFETY: C gave this callback for this data, and the batch outlives the call.
        game.batch_system_with(system, terms, move |batch| unsafe {
            run(user.data(), &lend_batch(batch))
        });
        Ok(())
    })
}

/// A checked command, as its handler sees it.
#[repr(C)]
#[derive(Debug)]
pub struct ss_command {
    /// A value of the command's type.
    pub payload: *const c_void,
    /// The acting entities: alive, owned by the issuer, distinct and in ascending order.
    pub entities: *const ss_entity,
    /// How many.
    pub entity_count: usize,
    /// The game's own code for the `ss_rejected` event, if the handler rejects it.
    pub code: i64,
    /// Its number among the issuer's commands.
    pub sequence: u32,
    /// Who issued it.
    pub player: u8,
    /// The handler sets this to reject it. Nothing that the handler has changed is undone.
    pub rejected: bool,
}

/// Declares a command and what it does.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ss_builder_on_command(
    builder: Option<&mut ss_builder>,
    type_: Option<&ss_type>,
    handle: Option<
        unsafe extern "C" fn(user: *mut c_void, tick: *mut ss_tick, command: *mut ss_command),
    >,
    user: Option<&ss_user>,
) -> ss_status {
    let user = User::new(user);
    declare(builder, |game| {
        // SAFETY: C passes null or a type as documented.
        let (schema, handle) =
            (unsafe { Named::new(type_) }?.schema()?, required(handle, "handle")?);
        Ok(game.on_command_bytes(schema, move |tick, command| {
            let mut lent = ss_command {
                payload: command.as_ptr().cast(),
                entities: command.entities().as_ptr().cast(),
                entity_count: command.entities().len(),
                code: 0,
                sequence: command.sequence(),
                player: command.player().0,
                rejected: false,
            };
            // SAFETY: C gave this callback for this data, and the arguments outlive the call.
            unsafe { handle(user.data(), ss_tick::lend(tick), &mut lent) };
            if lent.rejected {
                command.reject(lent.code);
            }
        })?)
    })
}

/// A message from a parallel system or a timer, as its handler sees it.
#[repr(C)]
#[derive(Debug)]
pub struct ss_message {
    /// A value of the message's type.
    pub payload: *const c_void,
    /// The entity that sent it; null for a timer.
    pub sender: ss_entity,
    /// The live entity that it is for, or null if it was addressed to none.
    pub target: ss_entity,
}

/// Declares a message, which parallel systems and timers send, and what it does.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ss_builder_on_message(
    builder: Option<&mut ss_builder>,
    type_: Option<&ss_type>,
    handle: Option<
        unsafe extern "C" fn(user: *mut c_void, tick: *mut ss_tick, message: *const ss_message),
    >,
    user: Option<&ss_user>,
) -> ss_status {
    let user = User::new(user);
    declare(builder, |game| {
        // SAFETY: C passes null or a type as documented.
        let (schema, handle) =
            (unsafe { Named::new(type_) }?.schema()?, required(handle, "handle")?);
        Ok(game.on_message_bytes(schema, move |tick, message| {
            let (sender, target) = (message.sender().into(), message.target().into());
            let lent = ss_message { payload: message.as_ptr().cast(), sender, target };
            // SAFETY: C gave this callback for this data, and the arguments outlive the call.
            unsafe { handle(user.data(), ss_tick::lend(tick), &lent) };
        })?)
    })
}

/// Something that a visibility filter is asked about.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct ss_sighting {
    /// Where it is.
    pub position: ss_vector,
    /// The entity. When an event is asked about, it may be gone already.
    pub entity: ss_entity,
    /// Its owner.
    pub owner: u8,
}

const _: () = assert!(size_of::<ss_sighting>() == size_of::<Sighting>());

/// Decides what players see: `filter` sets a flag for each sighting that `player` can see. Players
/// always see their own entities. Without a filter they see everything.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ss_builder_visibility(
    builder: Option<&mut ss_builder>,
    id: *const c_char,
    filter: Option<
        unsafe extern "C" fn(
            user: *mut c_void,
            view: ss_view,
            player: u8,
            sightings: *const ss_sighting,
            seen: *mut bool,
            count: usize,
        ),
    >,
    user: Option<&ss_user>,
) -> ss_status {
    let user = User::new(user);
    declare(builder, |game| {
        // SAFETY: C passes null or a string.
        let (id, filter) = (unsafe { text(id, "id") }?, required(filter, "filter")?);
        game.visibility(id, move |view, player, sightings, seen| {
            // SAFETY: C gave this callback for this data, and both arrays have this length.
            lend_view(view, |view| unsafe {
                filter(
                    user.data(),
                    view,
                    player.0,
                    sightings.as_ptr().cast(),
                    seen.as_mut_ptr(),
                    seen.len(),
                );
            });
        });
        Ok(())
    })
}

/// Extra data for one frame, while its module fills it.
pub struct ss_frame_buffer(FrameBuffer);

/// Adds a buffer, such as fog, to every frame. `fill` is told the viewer's player, or 0 for an
/// observer, and must keep to what that player may know.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ss_builder_frame_buffer(
    builder: Option<&mut ss_builder>,
    id: *const c_char,
    fill: Option<
        unsafe extern "C" fn(
            user: *mut c_void,
            view: ss_view,
            player: u8,
            buffer: *mut ss_frame_buffer,
        ),
    >,
    user: Option<&ss_user>,
) -> ss_status {
    let user = User::new(user);
    declare(builder, |game| {
        // SAFETY: C passes null or a string.
        let (id, fill) = (unsafe { text(id, "id") }?, required(fill, "fill")?);
        game.frame_buffer(id, move |view, player, buffer| {
            let mut lent = ss_frame_buffer(FrameBuffer::default());
            // SAFETY: C gave this callback for this data, and the arguments outlive the call.
            lend_view(view, |view| unsafe { fill(user.data(), view, player.0, &mut lent) });
            *buffer = lent.0;
        });
        Ok(())
    })
}

/// Copies `size` bytes into a buffer, with their width and height if they are a picture.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ss_frame_buffer_set(
    buffer: Option<&mut ss_frame_buffer>,
    width: u32,
    height: u32,
    bytes: *const c_void,
    size: usize,
) -> ss_status {
    guard(|| {
        // SAFETY: C passes null or `size` bytes.
        let (buffer, bytes) =
            (&mut required(buffer, "buffer")?.0, unsafe { slice(bytes.cast(), size, "bytes") }?);
        (buffer.width, buffer.height, buffer.bytes) = (width, height, bytes.to_vec());
        Ok(())
    })
}

/// Gives each world a cache of derived data, which `create` makes with its own `release`. It is
/// neither hashed nor saved, and whether it is warm or cold must change no result.
///
/// A restore makes it anew, unless `survives_restore` promises that it checks each entry against
/// the state before using it. The definition is lent for the call, for reading local settings.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ss_builder_cache(
    builder: Option<&mut ss_builder>,
    id: *const c_char,
    survives_restore: bool,
    create: Option<
        unsafe extern "C" fn(user: *mut c_void, definition: *const ss_definition) -> ss_user,
    >,
    user: Option<&ss_user>,
) -> ss_status {
    let user = User::new(user);
    declare(builder, |game| {
        // SAFETY: C passes null or a string.
        let (id, create) = (unsafe { text(id, "id") }?, required(create, "create")?);
        Ok(game.cache_with(id, survives_restore, move |definition| {
            // SAFETY: C gave this callback for this data, and the definition outlives the call.
            User::new(Some(&unsafe { create(user.data(), &ss_definition(definition.clone())) }))
        })?)
    })
}

/// The `data` of this world's cache whose ID has this key. Only serial code may change it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ss_view_cache(
    view: ss_view,
    key: u64,
    cache: Option<&mut MaybeUninit<*mut c_void>>,
) -> ss_status {
    // SAFETY: C passes a view that is still valid.
    guard(|| unsafe {
        view.read(|view| {
            let found = || {
                view.cache_with_key::<User>(Key(key))
                    .map_err(|error| Error::about(error, || "the cache".into()))
            };
            output(cache, "cache", || Ok(found()?.data()))
        })
    })
}
