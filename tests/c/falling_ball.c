/* Drops a ball on a height field, and finds it with a ray. */
#include <expect.h>
#include <samestep/physics.h>

static ss_physics_shape field;
static ss_entity ball;

static ss_entity put(ss_tick* tick, ss_vector position, ss_physics_shape shape) {
    static const ss_type transform = SS_TRANSFORM_TYPE;
    ss_entity entity;
    ss_transform at = ss_transform_at(position);
    ss_physics_collider collider = ss_physics_collider_default();
    collider.shape = shape;
    EXPECT(!ss_tick_spawn(tick, 0, &entity));
    EXPECT(!ss_tick_add(tick, entity, &transform, &at, NULL));
    EXPECT(!ss_tick_add(tick, entity, ss_physics_collider_descriptor(), &collider, NULL));
    return entity;
}

static void start(void* user, ss_tick* tick) {
    const ss_vector corner = {-3 * SS_FIXED_ONE, -4 * SS_FIXED_ONE, 0};
    const ss_vector above = {0, 0, 3 * SS_FIXED_ONE};
    const ss_physics_body body = ss_physics_body_default();
    (void)user;
    put(tick, corner, field);
    ball = put(tick, above, ss_physics_shape_default());
    EXPECT(!ss_tick_add(tick, ball, ss_physics_body_descriptor(), &body, NULL));
}

int main(void) {
    ss_builder* game = NULL;
    ss_definition* definition = NULL;
    ss_system_options system = ss_system_options_default("yard.start");
    system.phase = SS_PHASE_START;
    EXPECT(!ss_builder_new(SS_ABI_VERSION, &game) && !ss_builder_install_physics(game));
    EXPECT(!ss_builder_system(game, &system, start, NULL) && !ss_builder_freeze(game, &definition));

    const int64_t heights[4] = {0, 0, 0, 0};
    const ss_vector2 cell = {10 * SS_FIXED_ONE, 10 * SS_FIXED_ONE};
    ss_level* level = NULL;
    ss_setup* setup = NULL;
    ss_sim* sim = NULL;
    EXPECT(!ss_setup_new(7, 1, &setup) && !ss_level_new(setup, &level));
    EXPECT(!ss_level_add_height_field(level, heights, 4, 2, cell, &field));
    EXPECT(!ss_level_store(level, setup) && !ss_sim_new(definition, setup, &sim));
    for (int tick = 0; tick < 100; ++tick) EXPECT(!ss_sim_step(sim));

    ss_physics_ray ray = ss_physics_ray_default();
    ss_physics_hit hit;
    ray.start.z = 5 * SS_FIXED_ONE;
    ray.direction.z = -SS_FIXED_ONE;
    EXPECT(!ss_view_cast_rays(ss_sim_view(sim), &ray, 1, &hit) && hit.entity.index == ball.index);
    EXPECT(llabs(hit.distance - 4 * SS_FIXED_ONE) < SS_FIXED_ONE / 50);

    ss_sim_free(sim);
    ss_level_free(level);
    ss_setup_free(setup);
    ss_definition_free(definition);
    ss_builder_free(game);
}
