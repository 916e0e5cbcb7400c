/* Adds a kind of order, and previews a formation. */
#include <expect.h>
#include <samestep/rts.h>

static ss_entity walkers[2];
static uint32_t last_outcome;

static void spawn(void* user, ss_tick* tick) {
    const ss_vector2 origin = {0, 0};
    (void)user;
    EXPECT(!ss_tick_spawn_units(tick, 1, ss_key("walker"), origin, 2, walkers, NULL));
}

static uint32_t visit(void* user, ss_tick* tick, ss_entity unit, void* given) {
    const ss_rts_order* order = given;
    uint32_t way = 0;
    (void)user;
    EXPECT(!ss_tick_approach(tick, unit, order->target, order->point, order->distance, &way));
    return way == SS_RTS_APPROACH_THERE ? SS_RTS_PROGRESS_DONE : SS_RTS_PROGRESS_RUNNING;
}

static void end(void* user, ss_tick* tick, ss_entity unit, const void* order, uint32_t outcome) {
    (void)user, (void)tick, (void)unit, (void)order;
    last_outcome = outcome;
}

int main(void) {
    ss_builder* game = NULL;
    EXPECT(!ss_builder_new(SS_ABI_VERSION, &game) && !ss_builder_install_rts(game, SS_RTS_ALL));
    ss_rts_unit_type type = ss_rts_unit_type_default();
    type.speed = 5 * SS_FIXED_ONE;
    EXPECT(!ss_builder_row(game, ss_rts_unit_type_descriptor(), "walker", &type));
    EXPECT(!ss_builder_order_kind(game, "visit", NULL, 0, NULL, NULL, visit, end, NULL));
    ss_system_options start = ss_system_options_default("test.spawn");
    start.phase = SS_PHASE_START;
    ss_definition* definition = NULL;
    EXPECT(!ss_builder_system(game, &start, spawn, NULL) && !ss_builder_freeze(game, &definition));
    ss_setup* setup = NULL;
    ss_sim* sim = NULL;
    EXPECT(!ss_setup_new(7, 1, &setup) && !ss_sim_new(definition, setup, &sim));

    ss_rts_order order = ss_rts_order_default();
    order.kind = SS_RTS_ORDER_KIND_MOVE;
    order.point.x = order.facing.x = 10 * SS_FIXED_ONE;
    order.formation = ss_key("line");
    ss_vector2 places[2];
    EXPECT(
        !ss_view_preview_places(ss_sim_view(sim), &order, sizeof order, walkers, 2, places, NULL));
    EXPECT(places[0].x == order.point.x && places[0].y == -places[1].y && places[0].y != 0);

    order.kind = SS_RTS_ORDER_KIND_CUSTOM;
    order.custom = ss_key("visit");
    EXPECT(!ss_sim_submit(sim, 1, ss_rts_order_descriptor(), &order, walkers, 1, NULL));
    for (int tick = 0; tick < 60; ++tick) {
        EXPECT(!ss_sim_step(sim) && (tick > 20 || last_outcome == SS_RTS_PROGRESS_RUNNING));
    }
    EXPECT(last_outcome == SS_RTS_PROGRESS_DONE);

    ss_sim_free(sim);
    ss_setup_free(setup);
    ss_definition_free(definition);
    ss_builder_free(game);
}
