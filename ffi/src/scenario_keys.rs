//! The keys that a module adds to scenarios.

use std::ffi::{c_char, c_void};
use std::sync::Arc;

use samestep_scenario::{Actors, PlanDraft, ScenarioKey, add_scenario_key};

use crate::arguments::{User, required, ss_user, text};
use crate::builder::{declare, ss_builder};
use crate::scenario_nodes::{lend_node, ss_node};
use crate::status::{Outcome, guard, guard_value, ss_status};
use crate::types::{Named, ss_type};

/// The match that a scenario is building while its keys are read. It is valid during the callback,
/// on that thread.
pub struct ss_plan_draft(());

/// # Safety
/// `plan` must be null, or the one that a running callback was given.
unsafe fn lent<'a>(plan: *mut ss_plan_draft) -> Outcome<&'a mut PlanDraft<'a>> {
    // SAFETY: the caller's guarantee; `ss_builder_scenario_key` made the pointer from this type.
    required(unsafe { plan.cast::<PlanDraft<'a>>().as_mut() }, "plan")
}

/// Adds a top-level key to this game's scenarios. `json_schema` describes its value, for editors.
/// Keys are read in the order of their names, after the library's.
///
/// `configure` reads the value before the game is frozen, to give the builder settings or content;
/// it must neither freeze nor free that. `plan` reads it for each match. Either may be null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ss_builder_scenario_key(
    builder: Option<&mut ss_builder>,
    name: *const c_char,
    json_schema: *const c_char,
    configure: Option<
        unsafe extern "C" fn(user: *mut c_void, value: ss_node, builder: *mut ss_builder),
    >,
    plan: Option<unsafe extern "C" fn(user: *mut c_void, value: ss_node, plan: *mut ss_plan_draft)>,
    user: Option<&ss_user>,
) -> ss_status {
    let user = Arc::new(User::new(user));
    declare(builder, |game| {
        // SAFETY: C passes null or strings.
        let mut key =
            unsafe { ScenarioKey::new(text(name, "name")?, text(json_schema, "json_schema")?) };
        if let Some(configure) = configure {
            let user = user.clone();
            key = key.on_configure(move |value, game| {
                let mut lent = ss_builder(std::mem::take(game));
                // SAFETY: C gave this callback for this data, and the arguments outlive the call.
                let outcome =
                    lend_node(value, |it| unsafe { configure(user.data(), it, &mut lent) });
                *game = lent.0;
                outcome
            });
        }
        if let Some(plan) = plan {
            key = key.on_plan(move |value, draft| {
                let draft = std::ptr::from_mut(draft).cast();
                // SAFETY: C gave this callback for this data, and the arguments outlive the call.
                lend_node(value, |value| unsafe { plan(user.data(), value, draft) })
            });
        }
        add_scenario_key(game, key);
        Ok(())
    })
}

/// Adds a key whose `[NAME.row]` is short for `[content.TABLE.row]`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ss_builder_scenario_table(
    builder: Option<&mut ss_builder>,
    name: *const c_char,
    table: *const c_char,
) -> ss_status {
    declare(builder, |game| {
        // SAFETY: C passes null or strings.
        let (name, table) = unsafe { (text(name, "name")?, text(table, "table")?) };
        add_scenario_key(game, ScenarioKey::new(name, "{}").rows_of(table));
        Ok(())
    })
}

/// How many seats the match has.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ss_plan_draft_player_count(plan: *mut ss_plan_draft) -> u8 {
    // SAFETY: C passes null or its draft.
    guard_value(|| Ok(unsafe { lent(plan) }?.players()))
}

/// Sets the rows of one part of the match's set-up, replacing any earlier ones.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ss_plan_draft_set_part(
    plan: *mut ss_plan_draft,
    r#type: Option<&ss_type>,
    rows: *const c_void,
    count: usize,
) -> ss_status {
    // SAFETY: C passes null, or its draft, a type and `count` values of it.
    guard(|| unsafe {
        let (setup, ty) = (lent(plan)?.setup_mut(), Named::new(r#type)?);
        setup.set_part_of(ty.id()?, ty.raw.digest, ty.values(rows, count, "rows")?);
        Ok(())
    })
}

/// Schedules a command. The table `entry` supplies the `player`, the `tick` and optionally a
/// `group`, whose units become the command's actors.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ss_plan_draft_command(
    plan: *mut ss_plan_draft,
    entry: ss_node,
    r#type: Option<&ss_type>,
    payload: *const c_void,
) -> ss_status {
    // SAFETY: C passes null, or its draft, a node that is still valid, a type and a value of it.
    guard(|| unsafe {
        let (plan, ty) = (lent(plan)?, Named::new(r#type)?);
        let payload = ty.values(payload, 1, "payload")?;
        let command = ty.blame(plan.game().checked_command(ty.raw, payload, &[]))?;
        entry.read(|entry| {
            let actors = match entry.get("group") {
                Some(name) => plan.group(name, entry.player(1, plan.players())?)?,
                None => Actors::Listed(Vec::new()),
            };
            plan.command(entry, command, actors)
        })
    })
}
