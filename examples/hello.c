/* Pushes a ball, and prints where it is a second later: hello.cpp in C, with the same hash. */
#include <samestep.h>
#include <stdio.h>
#include <stdlib.h>

static const ss_field velocity_fields[] = {{"value", "vector", 0}};
static const ss_field push_fields[] = {{"impulse", "vector", 0}};
static const ss_type velocity_type = SS_TYPE(ss_vector, "demo.velocity", velocity_fields);
static const ss_type push_type = SS_TYPE(ss_vector, "demo.push", push_fields);
static const ss_type transform_type = SS_TRANSFORM_TYPE;

static void must(ss_status status) {
    if (status == SS_OK) return;
    fprintf(stderr, "%s\n", ss_last_error());
    exit(1);
}

static ss_vector add_scaled(ss_vector a, ss_vector b, int64_t scale) {
    return (ss_vector){a.x + ss_fixed_mul(b.x, scale), a.y + ss_fixed_mul(b.y, scale),
                       a.z + ss_fixed_mul(b.z, scale)};
}

static void spawn(void* user, ss_tick* tick) {
    const ss_transform at = ss_transform_identity();
    ss_entity ball;
    (void)user;
    must(ss_tick_spawn(tick, 1, &ball));
    must(ss_tick_add(tick, ball, &transform_type, &at, NULL));
    must(ss_tick_add(tick, ball, &velocity_type, &(ss_vector){0}, NULL));
}

static void push(void* user, ss_tick* tick, ss_command* command) {
    const ss_vector* impulse = command->payload;
    void* velocity;
    (void)user;
    for (size_t i = 0; i < command->entity_count; ++i)
        if (ss_tick_get(tick, command->entities[i], &velocity_type, &velocity) == SS_OK)
            *(ss_vector*)velocity = add_scaled(*(ss_vector*)velocity, *impulse, SS_FIXED_ONE);
}

static void move(void* user, const ss_batch* batch) {
    ss_transform* at = batch->columns[0];
    ss_vector* velocity = batch->columns[1];
    ss_setting_value drag;
    (void)user;
    must(ss_view_setting(batch->view, ss_key("demo.drag"), &drag));
    for (const ss_run* run = batch->runs; run < batch->runs + batch->run_count; ++run)
        for (uint32_t row = run->begin; row < run->end; ++row) {
            at[row].position = add_scaled(at[row].position, velocity[row], batch->dt);
            velocity[row] = add_scaled(velocity[row], velocity[row], -drag.number);
        }
}

static ss_definition* define(void) {
    const ss_setting_options drag =
        ss_setting_options_default("demo.drag", SS_SETTING_FIXED, ss_fixed_div(2, 100));
    const ss_term terms[] = {{&transform_type, SS_ACCESS_WRITE}, {&velocity_type, SS_ACCESS_WRITE}};
    ss_system_options spawning = ss_system_options_default("demo.spawn");
    ss_system_options moving = ss_system_options_default("demo.move");
    spawning.phase = SS_PHASE_START;
    moving.terms = terms;
    moving.term_count = 2;

    ss_builder* game;
    ss_definition* definition;
    must(ss_builder_new(SS_ABI_VERSION, &game));
    ss_builder_setting(game, &drag);
    ss_builder_system(game, &spawning, spawn, NULL);
    ss_builder_on_command(game, &push_type, push, NULL);
    ss_builder_parallel_system(game, &moving, move, NULL);
    must(ss_builder_freeze(game, &definition)); /* Reports any mistake in the calls above. */
    ss_builder_free(game);
    return definition;
}

static ss_pose look(ss_sim* sim, uint32_t viewer) {
    ss_frame* frame;
    ss_span poses;
    must(ss_sim_take_frame(sim, viewer, &frame));
    must(ss_frame_poses(frame, &poses));
    const ss_pose first = *(const ss_pose*)poses.data;
    ss_frame_free(frame);
    return first;
}

int main(void) {
    ss_definition* definition = define();
    ss_setup* setup;
    ss_sim* sim;
    uint32_t viewer;
    uint64_t hash;
    must(ss_setup_new(/*seed*/ 7, /*players*/ 1, &setup));
    must(ss_sim_new(definition, setup, &sim));
    must(ss_sim_open_viewer(sim, 1, /*event_capacity*/ 1024, &viewer));
    const ss_entity ball = look(sim, viewer).entity;

    must(ss_sim_submit(sim, 1, &push_type, &(ss_vector){3 * SS_FIXED_ONE, 0, 0}, &ball, 1, NULL));
    for (int tick = 0; tick < 20; ++tick) must(ss_sim_step(sim));

    const int64_t raw_x = look(sim, viewer).current.position.x;
    const double x = (double)raw_x / SS_FIXED_ONE;  // samestep-allow: only for display
    must(ss_sim_hash(sim, &hash));
    printf("x %.3f, hash %016llx\n", x, (unsigned long long)hash);
    ss_sim_free(sim);
    ss_setup_free(setup);
    ss_definition_free(definition);
}
