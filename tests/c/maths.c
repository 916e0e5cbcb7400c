/* The maths from plain C: what the C++ layer never calls, and null or short buffers. */
#include <expect.h>
#include <samestep.h>
#include <string.h>

#define ONE SS_FIXED_ONE
#define HALF (SS_FIXED_ONE / 2)

static void arithmetic(void) {
    EXPECT(ss_fixed_add(INT64_MAX, 1) == INT64_MAX && ss_fixed_sub(ONE, HALF) == HALF);
    EXPECT(ss_fixed_mul(-3 * ONE, HALF) == -3 * HALF && ss_fixed_div(ONE, 2 * ONE) == HALF);
    EXPECT(ss_fixed_rem(-5 * HALF, ONE) == -HALF && ss_fixed_div(ONE, 0) == 0);
    EXPECT(ss_fixed_abs(INT64_MIN) == INT64_MAX && ss_fixed_sign(-1) == -ONE);
    EXPECT(ss_fixed_min(1, 2) == 1 && ss_fixed_max(1, 2) == 2 && ss_fixed_clamp(9, 1, 2) == 2);
    EXPECT(ss_fixed_floor(-HALF) == -ONE && ss_fixed_ceil(1) == ONE && ss_fixed_round(HALF) == ONE);
    EXPECT(ss_fixed_trunc(-3 * HALF) == -ONE && ss_fixed_fract(-1) == ONE - 1);
    EXPECT(ss_fixed_lerp(ONE, 3 * ONE, HALF) == 2 * ONE && ss_fixed_move_towards(0, 9, 4) == 4);
    EXPECT(ss_fixed_hypot(30000 * ONE, 40000 * ONE) == 50000 * ONE && ss_fixed_to_f64(HALF) == 0.5);
}

static void text(void) {
    char buffer[SS_FIXED_TEXT_SIZE];
    int64_t value = 7;
    EXPECT(ss_fixed_parse("x", 1, &value) == SS_INVALID_ARGUMENT);
    EXPECT(strstr(ss_last_error(), "\"x\": expected a decimal number") != NULL);
    EXPECT(ss_fixed_parse(NULL, 1, &value) == SS_NULL_POINTER && value == 7);
    EXPECT(ss_fixed_parse("1", 1, NULL) == SS_NULL_POINTER);
    EXPECT(ss_fixed_parse("-0.5 and more", 4, &value) == SS_OK && value == -HALF);
    EXPECT(ss_fixed_format(-HALF, buffer, 5) == 4 && strcmp(buffer, "-0.5") == 0);
    EXPECT(ss_fixed_format(-HALF, buffer, 4) == 4 && buffer[0] == '\0');
    EXPECT(ss_fixed_format(-HALF, NULL, 99) == 4);
    EXPECT(ss_fixed_format(-INT64_MAX, buffer, sizeof buffer) == 22 && strlen(buffer) == 22);
}

static void generator(void) {
    const ss_quaternion half_turn = {0, 0, ONE, 0};
    ss_random random = ss_random_new(42, 54);
    int cards[5] = {1, 2, 4, 8, 16};
    EXPECT(ss_random_next_u32(&random) == 0xa15c02b7 && random.draws == 1);
    EXPECT(ss_random_pick_n(&random, cards, 5, sizeof cards[0], 3) == 3 && random.draws == 4);
    EXPECT(cards[0] != 1 && (cards[0] | cards[1] | cards[2] | cards[3] | cards[4]) == 31);
    EXPECT(ss_random_pick_n(&random, NULL, 5, 4, 3) == 0);
    EXPECT(ss_random_pick_weighted(&random, NULL, 5) == 5);
    EXPECT(ss_random_range(NULL, 3, 9) == 0 && ss_random_direction(NULL).x == 0);
    EXPECT(ss_random_derive(1, NULL, 3).state == ss_random_derive(1, NULL, 0).state);
    EXPECT(ss_quaternion_to_axis_angle(half_turn, NULL) > 3 * ONE);
}

int main(void) {
    arithmetic();
    text();
    generator();
    return 0;
}
