/* Pushes a ball along X, and prints where it is a second later, with the hash of hello.cpp. */
#include <samestep.h>
#include <stdio.h>

static const ss_field velocity_fields[] = {{"value", "vector", 0}};
static const ss_field push_fields[] = {{"impulse", "vector", 0}};
static const ss_type velocity_type = SS_TYPE(ss_vector, "demo.velocity", velocity_fields);
static const ss_type push_type = SS_TYPE(ss_vector, "demo.push", push_fields);
static const ss_type transform_type = SS_TRANSFORM_TYPE;

static void spawn(void* start, ss_tick* tick) {
    ss_entity ball = {0, 0};
    ss_tick_spawn(tick, /*owner*/ 1, &ball);
    ss_tick_add(tick, ball, &transform_type, start, NULL);
}

static void push(void* user, ss_tick* tick, ss_command* command) {
    (void)user;
    for (size_t i = 0; i < command->entity_count; ++i)
        ss_tick_add(tick, command->entities[i], &velocity_type, command->payload, NULL);
}

static void move(void* user, const ss_batch* batch) {
    ss_transform* at = batch->columns[0];
    ss_vector* velocity = batch->columns[1];
    (void)user;
    for (const ss_run* run = batch->runs; run < batch->runs + batch->run_count; ++run)
        for (uint32_t row = run->begin; row < run->end; ++row) {
            at[row].position.x += ss_fixed_mul(velocity[row].x, batch->dt);
            velocity[row].x -= ss_fixed_mul(velocity[row].x, /*drag*/ ss_fixed_div(2, 100));
        }
}

int main(void) {
    const ss_term terms[] = {{&transform_type, SS_ACCESS_WRITE}, {&velocity_type, SS_ACCESS_WRITE}};
    ss_transform start = ss_transform_identity();
    ss_system_options spawning = ss_system_options_default("demo.spawn");
    ss_system_options moving = ss_system_options_default("demo.move");
    spawning.phase = SS_PHASE_START;
    moving.terms = terms;
    moving.term_count = 2;

    /* A status is zero when all is well, so `||` stops at the first mistake. */
    ss_builder* game = NULL;
    ss_definition* definition = NULL;
    ss_setup* setup = NULL;
    ss_sim* sim = NULL;
    const ss_entity ball = {/*index*/ 0, /*generation*/ 1}; /* A match's first entity. */
    const ss_vector impulse = {3 * SS_FIXED_ONE, 0, 0};
    bool failed = ss_builder_new(SS_ABI_VERSION, &game) ||
                  ss_builder_system(game, &spawning, spawn, &(ss_user){&start, NULL}) ||
                  ss_builder_on_command(game, &push_type, push, NULL) ||
                  ss_builder_parallel_system(game, &moving, move, NULL) ||
                  ss_builder_freeze(game, &definition) ||
                  ss_setup_new(/*seed*/ 7, /*players*/ 1, &setup) ||
                  ss_sim_new(definition, setup, &sim) ||
                  ss_sim_submit(sim, 1, &push_type, &impulse, &ball, 1, NULL);
    for (int tick = 0; tick < 20; ++tick) failed = failed || ss_sim_step(sim);

    const void* at = NULL;
    uint64_t hash = 0;
    if (failed || ss_view_get(ss_sim_view(sim), ball, &transform_type, &at) ||
        ss_sim_hash(sim, &hash)) {
        fprintf(stderr, "%s\n", ss_last_error());
        return 1;
    }
    const int64_t raw_x = ((const ss_transform*)at)->position.x;
    const double x = ss_fixed_to_f64(raw_x);  // samestep-allow: only for display
    printf("x %.3f, hash %016llx\n", x, (unsigned long long)hash);
    ss_sim_free(sim);
    ss_setup_free(setup);
    ss_definition_free(definition);
    ss_builder_free(game);
}
