// What only C++ has: layouts, conversions, literals, constant evaluation, containers and locales.
//
// usage: api [LOCALE]
#include <expect.h>

#include <array>
#include <clocale>
#include <cmath>
#include <limits>
#include <samestep.hpp>
#include <string>
#include <type_traits>
#include <vector>

namespace {

using ss::Fixed;

template <class Cpp, class C>
constexpr bool laid_out_as =
    sizeof(Cpp) == sizeof(C) &&
    alignof(Cpp) == 8 && std::is_trivially_copyable_v<Cpp>&& std::is_standard_layout_v<Cpp>;

static_assert(laid_out_as<Fixed, std::int64_t> && laid_out_as<ss::Random, ss_random>);
static_assert(laid_out_as<ss::Vector2, ss_vector2> && laid_out_as<ss::Vector, ss_vector>);
static_assert(laid_out_as<ss::Quaternion, ss_quaternion> &&
              laid_out_as<ss::Transform, ss_transform>);
static_assert(std::is_aggregate_v<ss::Vector> && std::is_aggregate_v<ss::Transform>);
static_assert(Fixed().raw() == 0 && ss::Transform().scale == ss::Vector{1, 1, 1});
static_assert(ss::Transform::from_c(ss::Transform::at({1, 2, 3}).to_c()).position.z == 3);

static_assert(!std::is_constructible_v<Fixed, double> && !std::is_constructible_v<Fixed, float>);
static_assert(!std::is_constructible_v<double, Fixed> && !std::is_constructible_v<int, Fixed>);
static_assert(!std::is_constructible_v<Fixed, bool>);
static_assert(Fixed(UINT64_MAX) == Fixed::max_value() && Fixed(INT64_MIN) == Fixed::min_value());
static_assert(Fixed(std::uint8_t{200}) == 200 && Fixed(std::int8_t{-3}) == -3);
static_assert(Fixed(INT32_MAX).floor_to_int() == INT32_MAX &&
              Fixed(INT32_MIN) == Fixed::min_value());

static_assert((0.3_fx).raw() == 1288490189 && (-0.5_fx).raw() == -2147483648LL);
static_assert(1'000.25_fx == 1.00025e3_fx && 25E-2_fx == .25_fx && 7_fx == 7 && 7._fx == 7);
static_assert(2147483647.9999999998_fx == Fixed::max_value() && 1e-99999_fx == 0 &&
              0e99999_fx == 0);

static_assert((100 * 0.9_fx).trunc_to_int() == 89 && (100 * 0.9_fx).round_to_int() == 90);
static_assert(-1_fx / 3 == Fixed::from_raw(-1431655765) && 7_fx / 0 == 0 && 7_fx % 0 == 0);
static_assert(1000000_fx / 3000 == Fixed::from_ratio(1000, 3));
static_assert(ss::round(2.5_fx) == 3 && ss::round(-2.5_fx) == -2 &&
              ss::lerp(2, 4, 0.25_fx) == 2.5_fx);
static_assert(ss::abs(Fixed::min_value()) == Fixed::max_value());
static_assert(-Fixed::min_value() == Fixed::max_value() &&
              Fixed::min_value() / -1 == Fixed::max_value());
static_assert(ss::Vector{1, 0, 0}.cross({0, 1, 0}) == ss::Vector{0, 0, 1});
static_assert(ss::Vector2{65536, 0}.length_squared() > ss::squared(100));
static_assert(ss::Transform::at({1, 2, 3}).inverse().transform_point({1, 2, 3}) == ss::Vector{});
static_assert(ss::ascii::trim(" \t a b\r\n") == "a b" && ss::ascii::trim("  ").empty());
static_assert(ss::ascii::compare_ignoring_case("a", "B") < 0 &&
              ss::ascii::compare_ignoring_case("\xc3", "z") > 0);
static_assert(ss::ascii::compare_ignoring_case("Ab", "a") > 0);

void compound_assignments() {
    Fixed x = 7;
    EXPECT((x += 3) == 10 && (x -= 1) == 9 && (x *= 2) == 18 && (x /= 4) == 4.5_fx);
    EXPECT((x %= 2) == 0.5_fx);
    ss::Vector v = {1, 2, 3};
    EXPECT((((v += {1, 1, 1}) -= {0, 1, 0}) *= 3) == ss::Vector{6, 6, 12});
    EXPECT((v /= 6) == 0.5_fx * ss::Vector{2, 2, 4});
}

void roots_of_squares() {
    const ss::Vector far = {30000, -40000.5_fx, 0.3_fx};
    EXPECT(far.length_squared().sqrt() == far.length() && ss::squared(-0.3_fx).sqrt() == 0.3_fx);
    const Fixed low = Fixed::min_value(), high = Fixed::max_value();
    EXPECT(ss::Vector2{low, low}.distance_squared({high, high}).sqrt() == high);
}

void first_hits() {
    const ss::Segment shot = {{0, 0}, {8, 0}};
    EXPECT(shot.first_hit_box({{2, -1}, {3, 1}}) == 0.25_fx &&
           !shot.first_hit_box({{2, 1}, {3, 2}}));
    EXPECT(shot.first_hit_circle({{8, 3}, 5}) == 0.5_fx && !shot.first_hit_circle({{8, 3}, 2}));
}

void floats() {
    EXPECT(Fixed::from_f64(0.3) == 0.3_fx && Fixed::from_f32(-1.5f) == -1.5_fx);
    EXPECT(Fixed::from_f64(std::nan("")) == 0);
    EXPECT(Fixed::from_f64(-std::numeric_limits<double>::infinity()) == Fixed::min_value());
    EXPECT((-2.25_fx).to_f64() == -2.25 && (2.25_fx).to_f32() == 2.25f);
}

void constants() {
    EXPECT(Fixed::pi() == ss::atan2(0, -1) && Fixed::half_pi() == ss::asin(1));
    EXPECT(Fixed::two_pi() == ss::to_radians(360));
}

void text() {
    EXPECT(*Fixed::parse("0.3") == Fixed::from_raw(1288490189));
    EXPECT(Fixed::parse("3e9").error().message.find("outside the range") != std::string::npos);
    EXPECT(!Fixed::parse("0,3") && !Fixed::parse({}) && !Fixed::parse("3e9") &&
           !Fixed::parse("\xff"));
    EXPECT((-1234.5_fx).to_string() == "-1234.5");
    EXPECT(ss::ascii::to_lower("INFANTRY \xc4@[") == "infantry \xc4@[");
    EXPECT(ss::ascii::to_upper("infantry \xe4`{") == "INFANTRY \xe4`{");
    EXPECT(ss::ascii::equals_ignoring_case("INFANTRY", "infantry"));
    EXPECT(!ss::ascii::equals_ignoring_case("\xc4", "\xe4"));
}

void containers() {
    ss::Random random(42, 54);
    EXPECT(random.next_u32() == 0xa15c02b7);
    const std::vector<int> none;
    EXPECT(random.pick(none) == nullptr && random.draws() == 2);
    EXPECT(random.pick_weighted({0, 5, 0}) == 1u && !random.pick_weighted({0, 0}));
    std::vector<std::string> names = {"a", "b", "c", "d", "e", "f"};
    std::array<char, 6> letters = {'a', 'b', 'c', 'd', 'e', 'f'};
    ss_random twin = random.to_c();
    EXPECT(random.pick_n(names, 9) == 6);
    EXPECT(ss_random_pick_n(&twin, letters.data(), 6, 1, 9) == 6 && twin.draws == random.draws());
    for (std::size_t place = 0; place < 6; ++place) EXPECT(names[place][0] == letters[place]);
}

}  // namespace

int main(int count, char** arguments) {
    if (count > 1) {
        EXPECT(std::setlocale(LC_ALL, arguments[1]) != nullptr);
        EXPECT(*std::localeconv()->decimal_point == ',');
    }
    compound_assignments();
    roots_of_squares();
    first_hits();
    floats();
    constants();
    text();
    containers();
}
