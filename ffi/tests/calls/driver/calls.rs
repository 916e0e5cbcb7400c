//! The calls. Each word in brackets is the method of the driver that makes that argument.

use samestep_ffi::ss_status::{self, SS_OK};
use samestep_ffi::*;

use super::Driver;
use super::maths::MATHS;

pub(super) type Call = (&'static str, fn(&Driver) -> ss_status);

macro_rules! call {
    ($driver:expr, $function:ident($($argument:ident),*)) => {
        $function($($driver.$argument()),*)
    };
}
pub(super) use call;

/// What returns no status counts as having worked.
pub(super) fn status(returned: impl std::any::Any) -> ss_status {
    (&returned as &dyn std::any::Any).downcast_ref().copied().unwrap_or(SS_OK)
}

macro_rules! calls {
    ($($function:ident $arguments:tt)+) => {
        &[$((stringify!($function), |driver| {
            // SAFETY: the driver's arguments are as the header asks.
            #[allow(unused_unsafe)]
            $crate::driver::calls::status(unsafe { $crate::driver::calls::call!(driver, $function $arguments) })
        })),+]
    };
}
pub(super) use calls;

/// A group is chosen, and then one of its calls.
pub(super) const OUTSIDE: &[&[Call]] = &[
    BUILDING,
    LOADING,
    PLAYING,
    READING,
    FRAMES,
    SAVING,
    NETWORK,
    SEQUENCES,
    SEQUENCES,
    SEQUENCES,
    HOOKS,
    SCRIPTS,
    super::reflection::REFLECTION,
    super::drawing::DRAWING,
    super::modules::DECLARING,
    super::modules::SEQUENCES,
    super::physics::LEVEL,
    super::physics::QUERIES,
    MATHS,
    #[cfg(feature = "quic")]
    super::relay::RELAY,
];
pub(super) const IN_TICK: &[&[Call]] = &[
    TICK,
    TICK,
    TICK,
    READING,
    PLAYING,
    super::modules::PARALLEL,
    super::physics::PUSHES,
    super::physics::QUERIES,
];
pub(super) const IN_BATCH: &[&[Call]] = &[STEP, STEP, READING];
/// In a bot, a visibility filter, a frame's buffer or a trigger's function.
pub(super) const IN_CALLBACK: &[&[Call]] = &[LENT, READING, super::drawing::CANVAS];

const SEQUENCES: &[Call] = &[
    ("a recorded step", Driver::play),
    ("a recorded step", Driver::play),
    ("a frame of the network", Driver::carry_packets),
    ("a free", Driver::free_one),
    ("ss_last_error", |_| status(ss_last_error())),
    ("ss_definition_manifest", |driver| {
        driver.keep(|span| ss_definition_manifest(driver.it(), span))
    }),
    ("ss_scenario_give_file", Driver::load_scenario),
    ("ss_builder_limit", Driver::limit_field),
    ("ss_client_hold", Driver::hold_input),
    ("ss_client_recorder_record", Driver::record_client),
    ("ss_bytes_span", |driver| driver.keep(|span| ss_bytes_span(driver.it(), span))),
];

const BUILDING: &[Call] = calls! {
    ss_builder_new(n, made) ss_builder_freeze(it, made) ss_builder_adopt(it, file, length)
    ss_builder_module(it, text, n) ss_builder_source(it, text, file, length)
    ss_builder_local_profile(it) ss_builder_setting(it, setting) ss_builder_set(it, text, text)
    ss_builder_declare(it, ty, few, n) ss_builder_present(it, text, n)
    ss_builder_row(it, ty, text, value) ss_builder_limit(it, text, text, text, text)
    ss_builder_random_stream(it, text) ss_builder_spatial_index(it) ss_builder_install_rts(it, n)
    ss_builder_install_triggers(it) ss_builder_system(it, system, on_tick, user)
    ss_builder_parallel_system(it, system, on_batch, user)
    ss_builder_on_command(it, ty, on_command, user) ss_builder_on_message(it, ty, on_message, user)
    ss_definition_setting(it, key, out) ss_manifest_fingerprint(file, length, out)
    ss_manifest_compare(file, length, file, length, made) ss_differences_count(it)
    ss_differences_get(it, n, out) ss_key(text)
};

const HOOKS: &[Call] = calls! {
    ss_builder_bot(it, text, on_new_bot, on_turn, user) ss_sim_play_bot(it, n, bot)
    ss_builder_cache(it, text, flag, on_new_cache, user)
    ss_builder_visibility(it, text, on_sightings, user)
    ss_builder_on_target_choice(it, text, on_candidate, user)
    ss_builder_frame_buffer(it, text, on_buffer, user)
    ss_builder_trigger_action(it, ty, on_action, user)
    ss_builder_trigger_function(it, ty, on_function, user)
    ss_builder_order_kind(it, text, row, length, on_refusal, on_order, on_update, on_end, user)
    ss_builder_formation(it, text, row, length, on_layout, user)
    ss_builder_effect(it, text, row, length, on_impact, user)
    ss_sim_set_threads(it, threads) ss_client_set_threads(it, threads)
    ss_sim_set_jobs(it, n, on_jobs, user) ss_client_set_jobs(it, n, on_jobs, user)
    ss_sim_set_profiler(it, on_scope, on_scope, user)
    ss_client_set_profiler(it, on_scope, on_scope, user) ss_sync_check(it, sync, out, made)
};

const LENT: &[Call] = calls! {
    ss_bot_turn_take_frame(turn, made) ss_bot_turn_submit(turn, ty, value, entities, length)
    ss_bot_turn_hold(turn, ty, value) ss_frame_buffer_set(buffer, n, n, sized, length)
};

const LOADING: &[Call] = calls! {
    ss_setup_new(n, n, made) ss_setup_set_seed(it, n) ss_setup_set_team(it, n, n)
    ss_setup_set_seat(it, n, sized, length) ss_setup_set_part(it, ty, rows, length)
    ss_setup_set_map(it, file, length) ss_setup_set_triggers(it, it, text, file, length)
    ss_scenario_parse(text, file, length, made) ss_scenario_needed_file(it)
    ss_scenario_give_file(it, file, length) ss_scenario_ticks(it, out) ss_scenario_set_seed(it, n)
    ss_scenario_configure(it, it) ss_scenario_freeze(it, it, made) ss_scenario_plan(it, it, made)
    ss_plan_setup(it, made) ss_plan_start(it, made) ss_plan_submit(it, it) ss_plan_feed(it, it)
    ss_plan_set_bots(it, it) ss_sim_new(it, it, made)
    ss_setup_set_typed_seat(it, n, ty, value) ss_scenario_file_error(it, text)
    ss_setup_set_game_map(it, it, file, length) ss_setup_set_map_letters(it, it, columns, letters, length)
    ss_setup_set_heights(it, levels, length, fixed) ss_setup_set_height_image(it, file, length, fixed)
    ss_plan_warning(it, n) ss_scenario_group(it, n) ss_scenario_use_modules_of(it, it)
};

const SCRIPTS: &[Call] = calls! {
    ss_builder_install_scripts(it) ss_builder_allow_script_writes(it, text)
    ss_builder_allow_script_commands(it, text) ss_setup_set_scripts(it, it, scripts, length)
    ss_sim_migrate_scripts(it, it, made) ss_view_script_log(view, made)
    ss_view_script_report(view, made)
};

/// From inside a system these meet a simulation that is in use.
const PLAYING: &[Call] = calls! {
    ss_sim_submit(it, n, ty, value, entities, length, out) ss_sim_hold(it, n, ty, value)
    ss_sim_set_presence(it, n, n) ss_sim_step(it) ss_sim_hash(it, out) ss_sim_reserve(it, few)
    ss_sim_set_job_size(it, n) ss_sim_snapshot(it, made) ss_sim_restore(it, it) ss_sim_reset(it)
    ss_sim_open_viewer(it, n, n, out) ss_sim_close_viewer(it, n)
    ss_sim_take_frame(it, n, made) ss_sim_save(it, made) ss_client_hash(it, out)
    ss_client_submit(it, n, ty, value, entities, length, out)
};

const READING: &[Call] = calls! {
    ss_view_is_alive(view, entity) ss_view_owner(view, entity) ss_view_has(view, entity, ty)
    ss_view_get(view, entity, ty, out) ss_view_list(view, subject, ty, out)
    ss_view_singleton(view, subject, ty, out) ss_view_content(view, key, ty, out)
    ss_view_row_name(view, n, ty, out, out) ss_view_setup_part(view, ty, out)
    ss_view_seat(view, n, ty, value) ss_view_event(view, n, ty, value, out)
    ss_view_ticks_left(view, n, out) ss_view_each(view, types, length, on_visit, data)
    ss_view_find_in_circle(view, point, fixed, room, length, out)
    ss_view_find_in_box(view, point, point, room, length, out)
    ss_view_nearest(view, point, fixed, on_neighbor, data, out) ss_view_cache(view, key, out)
    ss_view_tick(view) ss_view_tick_rate(view) ss_view_dt(view) ss_view_player_count(view)
    ss_view_team(view, n) ss_view_presence(view, n) ss_view_entity_count(view)
    ss_view_setting(view, key, out) ss_view_destination(view, entity, out)
    ss_view_map_size(view, out) ss_view_terrain(view, n, n, out)
    ss_view_terrain_kind(view, n, n, out) ss_view_ground_height(view, point, out)
    ss_view_speed_factor(view, n, point, out)
    ss_view_line_of_sight(view, point, point, out) ss_view_nearest_free(view, fixed, point, out)
    ss_view_units_in_group(view, text, room, length, out)
    ss_view_find_path(view, fixed, point, point, room, length, out, out)
    ss_view_preview_places(view, order, length, entities, length, each, each)
    ss_view_route(view, entity, room, length, out)
    ss_view_is_free(view, n, n, n, n, out) ss_view_sees_point(view, n, point, out)
    ss_view_has_explored(view, n, point, out) ss_view_sees_entity(view, n, entity, out)
    ss_view_can_hit(view, entity, entity, out)
    ss_view_content_name(view, key, ty, out) ss_view_seen_by(view, n) ss_sim_view(pointer)
    ss_client_view(pointer)
};

const FRAMES: &[Call] = calls! {
    ss_frame_tick(it) ss_frame_poses(it, out) ss_frame_pose(it, entity, out)
    ss_frame_interpolate(it, fraction, room, length)
    ss_frame_pick(it, point, point, room, length, out) ss_frame_changes(it, out, out, out)
    ss_frame_get(it, entity, ty, out) ss_frame_column(it, ty, out) ss_frame_event(it, n, out)
    ss_frame_list(it, subject, ty, out) ss_frame_singleton(it, subject, ty, out)
    ss_frame_dropped_events(it) ss_frame_get_buffer(it, text, out) ss_frame_fog_at(it, point)
    ss_frame_check_event_type(it, ty) ss_frame_corrections(it, out)
    ss_frame_smoothed_pose(it, entity, out)
};

const SAVING: &[Call] = calls! {
    ss_sim_snapshot_into(it, it) ss_sim_load(it, it, flag, made) ss_saved_snapshot_tick(it)
    ss_saved_snapshot_to_bytes(it, made) ss_saved_snapshot_from_bytes(file, length, made)
    ss_saved_snapshot_manifest(it, out) ss_recorder_new(it, on_append, user, made)
    ss_recorder_new_client(it, on_append, user, made) ss_recorder_record_client(it, it)
    ss_recorder_finish_with_client(it, it)
    ss_recorder_set_checkpoint_ticks(it, n) ss_recorder_record(it, it) ss_recorder_finish(it)
    ss_recorder_finish_with(it, it) ss_replay_from_bytes(file, length, made)
    ss_replay_manifest(it, out) ss_replay_first_tick(it) ss_replay_last_tick(it)
    ss_replay_is_truncated(it) ss_replay_checkpoint(it, n, made) ss_replay_start(it, it, made)
    ss_replay_step(it, it, out) ss_replay_seek(it, it, n) ss_replay_verify(it, it)
    ss_saved_snapshot_write_file(it, path) ss_saved_snapshot_read_file(path, made)
    ss_recorder_new_file(it, path, made) ss_recorder_new_client_file(it, path, made)
    ss_replay_read_file(path, made) ss_sim_new_from_saved(it, it, made)
    ss_client_recorder_new(it, path, made) ss_client_recorder_record(it, it)
    ss_client_recorder_finish(it)
};

const NETWORK: &[Call] = calls! {
    ss_authority_new(secret, length, authority, made) ss_authority_connect(it, now, out)
    ss_authority_disconnect(it, n) ss_authority_receive(it, now, n, n, sized, length)
    ss_authority_update(it, now) ss_authority_next_update(it, out) ss_authority_tick(it)
    ss_authority_poll_packet(it, out) ss_authority_poll_event(it, out)
    ss_client_new(now, it, client, made) ss_client_reconnect(it, now) ss_client_disconnect(it)
    ss_client_receive(it, now, n, sized, length) ss_client_step(it, now, out)
    ss_client_update(it, now) ss_client_poll_packet(it, out) ss_client_poll_event(it, out)
    ss_client_take_desync_bundle(it, made) ss_client_save(it, made)
    ss_client_take_frame(it, n, made) ss_client_interpolation(it, now) ss_client_input_tick(it)
    ss_client_get_status(it, out) ss_client_seat(it, n, out) ss_client_hold(it, n, ty, value)
    ss_client_set_bot(it, n, text) ss_client_choose(it, n, n, sized, length) ss_client_start(it)
    ss_client_set_paused(it, flag) ss_client_set_speed(it, n) ss_client_surrender(it, n)
    ss_client_drop_player(it, n) ss_client_take_over(it, n)
    ss_client_choose_typed(it, n, n, ty, value)
    ss_client_allow_spectators(it, flag) ss_client_successor(it, n)
    ss_authority_set_rights(it, n, n, secret, length)
};

const TICK: &[Call] = calls! {
    ss_tick_spawn(tick, n, out) ss_tick_destroy(tick, entity) ss_tick_set_owner(tick, entity, n)
    ss_tick_set_team(tick, n, n) ss_tick_add(tick, entity, ty, value, out)
    ss_tick_remove(tick, entity, ty) ss_tick_get(tick, entity, ty, out)
    ss_tick_singleton(tick, subject, ty, out) ss_tick_edit_list(tick, subject, ty, splice, out)
    ss_tick_each(tick, types, length, on_edit, data) ss_tick_emit(tick, subject, ty, value)
    ss_tick_start_timer(tick, entity, ty, value, n, n, out) ss_tick_cancel_timer(tick, n)
    ss_tick_random(tick, key, out) ss_tick_teleport(tick, entity)
    ss_tick_spawn_unit(tick, n, key, point, out)
    ss_tick_give_order(tick, entities, length, order, length)
    ss_tick_approach(tick, entity, entity, point, fixed, out) ss_tick_apply_effect(tick, sized, length)
    ss_tick_add_modifier(tick, subject, sized, length) ss_tick_remove_modifiers(tick, subject, n)
    ss_tick_spawn_units(tick, n, key, point, unit_count, units, out) ss_tick_view(tick)
    ss_tick_set_terrain(tick, n, n, n, n, terrain) ss_tick_set_ground_height(tick, n, n, n, n, fixed)
    ss_view_fail(seldom_view, text)
};

const STEP: &[Call] = calls! {
    ss_step_send(step, entity, ty, value) ss_step_emit(step, subject, ty, value)
    ss_step_spawn(step, n, components, length) ss_step_add(step, entity, ty, value)
    ss_step_remove(step, entity, ty) ss_step_destroy(step, entity) ss_step_teleport(step)
    ss_step_edit_list(step, ty, splice, out) ss_step_random(step, key, out)
};
