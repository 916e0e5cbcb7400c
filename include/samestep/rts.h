// The records of `rts`. Generated from modules/: change them there, then run
// SAMESTEP_BLESS=1 cargo test --workspace --test header
// clang-format off
//
// For each struct `NAME`, `NAME_default()` gives its default value, and `NAME_descriptor()` its
// `ss_type`. A tag has only the descriptor. A later version may add fields to the end of a struct,
// and then refuses the old one. A field that is marked `fixed` holds a 32.32 number.
#ifndef SAMESTEP_RTS_H
#define SAMESTEP_RTS_H

#include "../samestep.h"

// Which of the enemies in range a weapon picks, among those of the highest priority.
typedef uint32_t ss_rts_preference;
// The one whose edge is nearest.
#define SS_RTS_PREFERENCE_NEAREST 0
// The one with the fewest health points.
#define SS_RTS_PREFERENCE_WEAKEST 1
// The one with the most health points.
#define SS_RTS_PREFERENCE_STRONGEST 2
// The one whose armour lets most of its damage through.
#define SS_RTS_PREFERENCE_VULNERABLE 3

// A row of the content table `rts.armour`.
typedef struct ss_rts_armour_kind {
    // Health points that are taken off each blow, though 1 always gets through.
    int64_t /* fixed */ reduction;
} ss_rts_armour_kind;

static inline const ss_type* ss_rts_armour_kind_descriptor(void) {
    static const ss_rts_armour_kind initial = {0};
    static const ss_field fields[] = {
        SS_FIELD(ss_rts_armour_kind, reduction, "fixed"),
    };
    static const ss_type type = {"rts.armour", SS_KEY_WITH_FIELDS, sizeof initial, fields, 1,
        &initial};
    return &type;
}

static inline ss_rts_armour_kind ss_rts_armour_kind_default(void) {
    return *(const ss_rts_armour_kind*)ss_rts_armour_kind_descriptor()->initial;
}

// How well one kind of damage does against one armour.
typedef struct ss_rts_matchup {
    // None leaves the entry unused.
    uint64_t /* the key of a row of `rts.armour` */ armour;
    // What the damage is multiplied by. With 0 that armour is immune, and is not shot at.
    int64_t /* fixed */ factor;
} ss_rts_matchup;

static inline ss_rts_matchup ss_rts_matchup_default(void) {
    static const ss_rts_matchup initial = {0, SS_FIXED_ONE};
    return initial;
}

// Whether a weapon can hit what is on the ground or the water, and what flies.
typedef uint32_t ss_rts_hits;
// Both, except that a unit on the ground needs a range of 2 m to hit aircraft.
#define SS_RTS_HITS_BY_RANGE 0
// No aircraft.
#define SS_RTS_HITS_GROUND 1
// Only aircraft.
#define SS_RTS_HITS_AIR 2
// Both, whatever its range.
#define SS_RTS_HITS_BOTH 3

// A row of the content table `rts.damage_kinds`: what a shot hurts, and how much.
typedef struct ss_rts_damage_kind {
    // Any other armour takes the damage as it is.
    ss_rts_matchup against[16];
    // The share of the damage at the rim of a splash, from 0 to 1. It falls evenly to that.
    int64_t /* fixed */ splash_edge;
    // Whether its weapons hit aircraft.
    ss_rts_hits hits;
    // Whether its weapons leave a target alone that their team's shots are about to kill.
    bool avoids_overkill;
    // Whether it ignores `ArmourKind::reduction`.
    bool pierces;
    // Unused.
    uint8_t spare[2];
} ss_rts_damage_kind;

static inline const ss_type* ss_rts_damage_kind_descriptor(void) {
    static const ss_rts_damage_kind initial = {{{0, SS_FIXED_ONE}, {0, SS_FIXED_ONE}, {0,
        SS_FIXED_ONE}, {0, SS_FIXED_ONE}, {0, SS_FIXED_ONE}, {0, SS_FIXED_ONE}, {0, SS_FIXED_ONE},
        {0, SS_FIXED_ONE}, {0, SS_FIXED_ONE}, {0, SS_FIXED_ONE}, {0, SS_FIXED_ONE}, {0,
        SS_FIXED_ONE}, {0, SS_FIXED_ONE}, {0, SS_FIXED_ONE}, {0, SS_FIXED_ONE}, {0, SS_FIXED_ONE}},
        SS_FIXED_ONE, 0, false, false, {0}};
    static const ss_field fields[] = {
        SS_FIELD(ss_rts_damage_kind, against, "[{armour: content(rts.armour), factor: fixed}; 16]"),
        SS_FIELD(ss_rts_damage_kind, splash_edge, "fixed"),
        SS_FIELD(ss_rts_damage_kind, hits, "enum u32(by_range=0, ground=1, air=2, both=3)"),
        SS_FIELD(ss_rts_damage_kind, avoids_overkill, "bool"),
        SS_FIELD(ss_rts_damage_kind, pierces, "bool"),
        SS_FIELD(ss_rts_damage_kind, spare, "[u8; 2]"),
    };
    static const ss_type type = {"rts.damage_kinds", SS_KEY_WITH_FIELDS, sizeof initial, fields, 6,
        &initial};
    return &type;
}

static inline ss_rts_damage_kind ss_rts_damage_kind_default(void) {
    return *(const ss_rts_damage_kind*)ss_rts_damage_kind_descriptor()->initial;
}

// Part of a unit type, and a component of its units that systems may change.
typedef struct ss_rts_weapon {
    // In metres from its edge to the target's, up to 256.
    int64_t /* fixed */ range;
    // Health points for each hit.
    int64_t /* fixed */ damage;
    // Seconds from one shot to the next. It fires at most once a tick.
    int64_t /* fixed */ cooldown;
    // The chance that a shot is true, from 0 to 1.
    int64_t /* fixed */ accuracy;
    // In metres a second. With 0 a shot lands at once.
    int64_t /* fixed */ projectile_speed;
    // Everything within so many metres of where a shot lands takes damage.
    int64_t /* fixed */ splash;
    // A true shot lands within so many metres of where the target stood. With 0 it follows
    // the target.
    int64_t /* fixed */ scatter;
    // How far its unit goes for enemies, in metres. In a unit type, 0 stands for its sight or
    // 4 m more than its range, whichever is more.
    int64_t /* fixed */ lookout;
    // It hits only what has one of these classes.
    uint32_t target_classes;
    // How it chooses a target.
    ss_rts_preference prefers;
    // It cannot shoot at a target whose edge is nearer to its own, in metres.
    int64_t /* fixed */ minimum_range;
    // Seconds from the start of an attack to the shot. They count toward the cooldown.
    int64_t /* fixed */ wind_up;
    // What its shots hurt, and how much; or none, for the defaults of that table.
    uint64_t /* the key of a row of `rts.damage_kinds` */ damage_kind;
} ss_rts_weapon;

static inline const ss_type* ss_rts_weapon_descriptor(void) {
    static const ss_rts_weapon initial = {0, 0, SS_FIXED_ONE, SS_FIXED_ONE, 0, 0, 0, 0, 0xffffffff,
        0, 0, 0, 0};
    static const ss_field fields[] = {
        SS_FIELD(ss_rts_weapon, range, "fixed"),
        SS_FIELD(ss_rts_weapon, damage, "fixed"),
        SS_FIELD(ss_rts_weapon, cooldown, "fixed"),
        SS_FIELD(ss_rts_weapon, accuracy, "fixed"),
        SS_FIELD(ss_rts_weapon, projectile_speed, "fixed"),
        SS_FIELD(ss_rts_weapon, splash, "fixed"),
        SS_FIELD(ss_rts_weapon, scatter, "fixed"),
        SS_FIELD(ss_rts_weapon, lookout, "fixed"),
        SS_FIELD(ss_rts_weapon, target_classes, "u32"),
        SS_FIELD(ss_rts_weapon, prefers, "enum u32(nearest=0, weakest=1, strongest=2, vulnerable=3)"),
        SS_FIELD(ss_rts_weapon, minimum_range, "fixed"),
        SS_FIELD(ss_rts_weapon, wind_up, "fixed"),
        SS_FIELD(ss_rts_weapon, damage_kind, "content(rts.damage_kinds)"),
    };
    static const ss_type type = {"rts.weapon", SS_KEY_WITH_FIELDS, sizeof initial, fields, 13,
        &initial};
    return &type;
}

static inline ss_rts_weapon ss_rts_weapon_default(void) {
    return *(const ss_rts_weapon*)ss_rts_weapon_descriptor()->initial;
}

// What covers one cell. A game's own kind counts as the one that it is like.
typedef uint8_t ss_rts_terrain;
// Open ground.
#define SS_RTS_TERRAIN_GROUND 0
// Walkable at the same speed as ground, unless a movement class says otherwise.
#define SS_RTS_TERRAIN_SWAMP 1
// Blocks walking but not sight.
#define SS_RTS_TERRAIN_WATER 2
// Blocks walking and sight.
#define SS_RTS_TERRAIN_TREES 3
// Blocks walking and sight. Everything outside the map is wall.
#define SS_RTS_TERRAIN_WALL 4

// A row of the content table `rts.terrain`, which begins with the rows `ground`, `swamp`,
// `water`, `trees` and `wall`.
typedef struct ss_rts_terrain_kind {
    // Stands for it in maps and saves. Without one, it is the first letter of the row's name.
    uint8_t letter[1];
    // Stands for it in a PNG map, and is its colour in the viewer. It is text, as in `#808080`.
    uint8_t color[7];
    // What it is to sight, and to units without a movement class.
    ss_rts_terrain like;
} ss_rts_terrain_kind;

static inline const ss_type* ss_rts_terrain_kind_descriptor(void) {
    static const ss_rts_terrain_kind initial = {{0}, {0}, 0};
    static const ss_field fields[] = {
        SS_FIELD(ss_rts_terrain_kind, letter, "[u8; 1]"),
        SS_FIELD(ss_rts_terrain_kind, color, "[u8; 7]"),
        SS_FIELD(ss_rts_terrain_kind, like, "enum u8(ground=0, swamp=1, water=2, trees=3, wall=4)"),
    };
    static const ss_type type = {"rts.terrain", SS_KEY_WITH_FIELDS, sizeof initial, fields, 3,
        &initial};
    return &type;
}

static inline ss_rts_terrain_kind ss_rts_terrain_kind_default(void) {
    return *(const ss_rts_terrain_kind*)ss_rts_terrain_kind_descriptor()->initial;
}

// How fast a movement class is on one kind of terrain.
typedef struct ss_rts_terrain_speed {
    // The kind; none in an unused place.
    uint64_t /* the key of a row of `rts.terrain` */ terrain;
    // Multiplies a unit's speed. It is at most 16, and with 0 the kind is impassable.
    int64_t /* fixed */ factor;
} ss_rts_terrain_speed;

static inline ss_rts_terrain_speed ss_rts_terrain_speed_default(void) {
    static const ss_rts_terrain_speed initial = {0, 0};
    return initial;
}

// A row of the content table `rts.movement`.
typedef struct ss_rts_movement_class {
    // Kinds that are left out are impassable. With none at all, it walks where a unit without
    // a class does.
    ss_rts_terrain_speed speeds[32];
    // The steepest ground that it can stand on, as rise over run. 1,000 is any.
    int64_t /* fixed */ max_slope;
    // On a slope, its speed is divided by 1 + `slope_drag` * the slope.
    int64_t /* fixed */ slope_drag;
    // With more than 0 it flies, so many metres above the ground, and terrain means nothing
    // to it.
    int64_t /* fixed */ altitude;
    // In metres a second in each second. With 0 it starts and stops at once.
    int64_t /* fixed */ acceleration;
    // Of its tightest turn, in metres. With 0 it turns on the spot.
    int64_t /* fixed */ turning_radius;
    // Whether it passes through other units, as workers do at a mine.
    bool ignores_units;
    // Whether its rotation leans with the ground.
    bool tilts;
    // Unused.
    uint8_t spare[6];
} ss_rts_movement_class;

static inline const ss_type* ss_rts_movement_class_descriptor(void) {
    static const ss_rts_movement_class initial = {{{0, 0}}, 4294967296000, 0, 0, 0, 0, false,
        false, {0}};
    static const ss_field fields[] = {
        SS_FIELD(ss_rts_movement_class, speeds, "[{terrain: content(rts.terrain), factor: fixed}; 32]"),
        SS_FIELD(ss_rts_movement_class, max_slope, "fixed"),
        SS_FIELD(ss_rts_movement_class, slope_drag, "fixed"),
        SS_FIELD(ss_rts_movement_class, altitude, "fixed"),
        SS_FIELD(ss_rts_movement_class, acceleration, "fixed"),
        SS_FIELD(ss_rts_movement_class, turning_radius, "fixed"),
        SS_FIELD(ss_rts_movement_class, ignores_units, "bool"),
        SS_FIELD(ss_rts_movement_class, tilts, "bool"),
        SS_FIELD(ss_rts_movement_class, spare, "[u8; 6]"),
    };
    static const ss_type type = {"rts.movement", SS_KEY_WITH_FIELDS, sizeof initial, fields, 9,
        &initial};
    return &type;
}

static inline ss_rts_movement_class ss_rts_movement_class_default(void) {
    return *(const ss_rts_movement_class*)ss_rts_movement_class_descriptor()->initial;
}

// How a weapon is mounted: part of a unit type, and a component of the units that have one.
typedef struct ss_rts_turret {
    // In radians a second. The weapon shoots only where its turret points, or with 0 any way.
    int64_t /* fixed */ turn_rate;
    // Where it points, in radians from the way that its unit faces.
    int64_t /* fixed */ angle;
    // Whether it shoots at what is in range while its unit follows a move order.
    bool fires_on_move;
    // Unused.
    uint8_t spare[7];
} ss_rts_turret;

static inline const ss_type* ss_rts_turret_descriptor(void) {
    static const ss_rts_turret initial = {0, 0, false, {0}};
    static const ss_field fields[] = {
        SS_FIELD(ss_rts_turret, turn_rate, "fixed"),
        SS_FIELD(ss_rts_turret, angle, "fixed"),
        SS_FIELD(ss_rts_turret, fires_on_move, "bool"),
        SS_FIELD(ss_rts_turret, spare, "[u8; 7]"),
    };
    static const ss_type type = {"rts.turret", SS_KEY_WITH_FIELDS, sizeof initial, fields, 4,
        &initial};
    return &type;
}

static inline ss_rts_turret ss_rts_turret_default(void) {
    return *(const ss_rts_turret*)ss_rts_turret_descriptor()->initial;
}

// A weapon of a unit type besides its first.
typedef struct ss_rts_extra_weapon {
    // With no damage it is absent.
    ss_rts_weapon weapon;
    // How it is mounted.
    ss_rts_turret turret;
} ss_rts_extra_weapon;

static inline ss_rts_extra_weapon ss_rts_extra_weapon_default(void) {
    static const ss_rts_extra_weapon initial = {{0, 0, SS_FIXED_ONE, SS_FIXED_ONE, 0, 0, 0, 0,
        0xffffffff, 0, 0, 0, 0}, {0, 0, false, {0}}};
    return initial;
}

// What a unit pays for abilities with. It is part of a unit type, and a component of its units.
typedef struct ss_rts_energy {
    // What it has. In a unit type, what a new unit has, up to the maximum.
    int64_t /* fixed */ points;
    // With 0 a unit has no energy.
    int64_t /* fixed */ maximum;
    // Points gained in a second.
    int64_t /* fixed */ regeneration;
} ss_rts_energy;

static inline const ss_type* ss_rts_energy_descriptor(void) {
    static const ss_rts_energy initial = {4294967296000000000, 0, 0};
    static const ss_field fields[] = {
        SS_FIELD(ss_rts_energy, points, "fixed"),
        SS_FIELD(ss_rts_energy, maximum, "fixed"),
        SS_FIELD(ss_rts_energy, regeneration, "fixed"),
    };
    static const ss_type type = {"rts.energy", SS_KEY_WITH_FIELDS, sizeof initial, fields, 3,
        &initial};
    return &type;
}

static inline ss_rts_energy ss_rts_energy_default(void) {
    return *(const ss_rts_energy*)ss_rts_energy_descriptor()->initial;
}

// Part of a unit type: whom it carries, and how it is carried.
typedef struct ss_rts_transport {
    // The room that it has for passengers. With 0 it takes none.
    uint32_t capacity;
    // It takes only passengers with one of these classes.
    uint32_t passenger_classes;
    // The room that it takes as a passenger. With 0 it cannot be one.
    uint32_t bulk;
    // Whether its passengers get out when it is destroyed. Otherwise they die with it.
    bool spills;
    // Unused.
    uint8_t spare[3];
} ss_rts_transport;

static inline const ss_type* ss_rts_transport_descriptor(void) {
    static const ss_rts_transport initial = {0, 0xffffffff, 1, false, {0}};
    static const ss_field fields[] = {
        SS_FIELD(ss_rts_transport, capacity, "u32"),
        SS_FIELD(ss_rts_transport, passenger_classes, "u32"),
        SS_FIELD(ss_rts_transport, bulk, "u32"),
        SS_FIELD(ss_rts_transport, spills, "bool"),
        SS_FIELD(ss_rts_transport, spare, "[u8; 3]"),
    };
    static const ss_type type = {"rts.transport", SS_KEY_WITH_FIELDS, sizeof initial, fields, 5,
        &initial};
    return &type;
}

static inline ss_rts_transport ss_rts_transport_default(void) {
    return *(const ss_rts_transport*)ss_rts_transport_descriptor()->initial;
}

// A row of the content table `units`.
typedef struct ss_rts_unit_type {
    // In metres, from 0.1 to 16.
    int64_t /* fixed */ radius;
    // In metres a second, up to 250. With 0 it never moves, not even when pushed.
    int64_t /* fixed */ speed;
    // How fast it turns to face where it goes, in radians a second.
    int64_t /* fixed */ turn_rate;
    // How far it sees, in metres.
    int64_t /* fixed */ sight;
    // With 0 it is neither targeted nor hurt.
    int64_t /* fixed */ health;
    // With no damage it has none.
    ss_rts_weapon weapon;
    // Becomes `Hitbox::classes`.
    uint32_t classes;
    // Becomes `Hitbox::priority`.
    int32_t priority;
    // Where it can go, and how fast. With none it walks on ground and swamp, on any slope.
    uint64_t /* the key of a row of `rts.movement` */ movement;
    // How far it reveals cloaked units, in metres.
    int64_t /* fixed */ detects;
    // The columns and rows of cells that it blocks, centred on it; up to 256 of each. It then
    // can have no speed.
    uint16_t footprint[2];
    // Whether its owner's team may pass through its footprint.
    bool gate;
    // Whether its footprint hides what is behind it.
    bool blocks_sight;
    // Whether enemies see it only where they detect.
    bool cloaked;
    // Unused.
    uint8_t spare;
    // Its row of the table `rts.armour`, which changes the damage that it takes; or none.
    uint64_t /* the key of a row of `rts.armour` */ armour;
    // How its `weapon` is mounted.
    ss_rts_turret turret;
    // Weapons besides `weapon`, each with a target of its own.
    ss_rts_extra_weapon extra_weapons[3];
    // What it can be ordered to cast.
    uint64_t /* the key of a row of `rts.abilities` */ abilities[8];
    // What it pays for them with.
    ss_rts_energy energy;
    // Whom it carries, and how it is carried.
    ss_rts_transport transport;
} ss_rts_unit_type;

static inline const ss_type* ss_rts_unit_type_descriptor(void) {
    static const ss_rts_unit_type initial = {2147483648, 0, 42949672960, 0, 0, {0, 0, SS_FIXED_ONE,
        SS_FIXED_ONE, 0, 0, 0, 0, 0xffffffff, 0, 0, 0, 0}, 1, 0, 0, 0, {0}, false, false, false, 0,
        0, {0, 0, false, {0}}, {{{0, 0, SS_FIXED_ONE, SS_FIXED_ONE, 0, 0, 0, 0, 0xffffffff, 0, 0,
        0, 0}, {0, 0, false, {0}}}, {{0, 0, SS_FIXED_ONE, SS_FIXED_ONE, 0, 0, 0, 0, 0xffffffff, 0,
        0, 0, 0}, {0, 0, false, {0}}}, {{0, 0, SS_FIXED_ONE, SS_FIXED_ONE, 0, 0, 0, 0, 0xffffffff,
        0, 0, 0, 0}, {0, 0, false, {0}}}}, {0}, {4294967296000000000, 0, 0}, {0, 0xffffffff, 1,
        false, {0}}};
    static const ss_field fields[] = {
        SS_FIELD(ss_rts_unit_type, radius, "fixed"),
        SS_FIELD(ss_rts_unit_type, speed, "fixed"),
        SS_FIELD(ss_rts_unit_type, turn_rate, "fixed"),
        SS_FIELD(ss_rts_unit_type, sight, "fixed"),
        SS_FIELD(ss_rts_unit_type, health, "fixed"),
        SS_FIELD(ss_rts_unit_type, weapon, "{range: fixed, damage: fixed, cooldown: fixed, accuracy: fixed, projectile_speed: fixed, splash: fixed, scatter: fixed, lookout: fixed, target_classes: u32, prefers: enum u32(nearest=0, weakest=1, strongest=2, vulnerable=3), minimum_range: fixed, wind_up: fixed, damage_kind: content(rts.damage_kinds)}"),
        SS_FIELD(ss_rts_unit_type, classes, "u32"),
        SS_FIELD(ss_rts_unit_type, priority, "i32"),
        SS_FIELD(ss_rts_unit_type, movement, "content(rts.movement)"),
        SS_FIELD(ss_rts_unit_type, detects, "fixed"),
        SS_FIELD(ss_rts_unit_type, footprint, "[u16; 2]"),
        SS_FIELD(ss_rts_unit_type, gate, "bool"),
        SS_FIELD(ss_rts_unit_type, blocks_sight, "bool"),
        SS_FIELD(ss_rts_unit_type, cloaked, "bool"),
        SS_FIELD(ss_rts_unit_type, spare, "u8"),
        SS_FIELD(ss_rts_unit_type, armour, "content(rts.armour)"),
        SS_FIELD(ss_rts_unit_type, turret, "{turn_rate: fixed, angle: fixed, fires_on_move: bool, spare: [u8; 7]}"),
        SS_FIELD(ss_rts_unit_type, extra_weapons, "[{weapon: {range: fixed, damage: fixed, cooldown: fixed, accuracy: fixed, projectile_speed: fixed, splash: fixed, scatter: fixed, lookout: fixed, target_classes: u32, prefers: enum u32(nearest=0, weakest=1, strongest=2, vulnerable=3), minimum_range: fixed, wind_up: fixed, damage_kind: content(rts.damage_kinds)}, turret: {turn_rate: fixed, angle: fixed, fires_on_move: bool, spare: [u8; 7]}}; 3]"),
        SS_FIELD(ss_rts_unit_type, abilities, "[content(rts.abilities); 8]"),
        SS_FIELD(ss_rts_unit_type, energy, "{points: fixed, maximum: fixed, regeneration: fixed}"),
        SS_FIELD(ss_rts_unit_type, transport, "{capacity: u32, passenger_classes: u32, bulk: u32, spills: bool, spare: [u8; 3]}"),
    };
    static const ss_type type = {"units", SS_KEY_WITH_FIELDS, sizeof initial, fields, 21, &initial};
    return &type;
}

static inline ss_rts_unit_type ss_rts_unit_type_default(void) {
    return *(const ss_rts_unit_type*)ss_rts_unit_type_descriptor()->initial;
}

// A number that modifiers can change.
typedef uint32_t ss_rts_stat;
// `Mover::speed`.
#define SS_RTS_STAT_SPEED 0
// `Sight::range`.
#define SS_RTS_STAT_SIGHT 1
// `Weapon::range`.
#define SS_RTS_STAT_RANGE 2
// `Weapon::cooldown`.
#define SS_RTS_STAT_COOLDOWN 3
// `Weapon::damage`.
#define SS_RTS_STAT_DAMAGE 4
// `Health::maximum`. The points keep their share of it.
#define SS_RTS_STAT_HEALTH 5

// Whom an effect acts on.
typedef uint32_t ss_rts_affects;
// The target, or everyone within its radius.
#define SS_RTS_AFFECTS_ALL 0
// Those of them who belong to another team.
#define SS_RTS_AFFECTS_ENEMIES 1
// Those of them who belong to the caster's team.
#define SS_RTS_AFFECTS_ALLIES 2
// Only the caster, wherever the target is.
#define SS_RTS_AFFECTS_CASTER 3

// A row of the content table `rts.effects`: what happens to a unit, or around a point.
typedef struct ss_rts_effect {
    // It acts on every unit whose edge is within so many metres. With 0, only on the target.
    int64_t /* fixed */ radius;
    // Health points that each loses.
    int64_t /* fixed */ damage;
    // Health points that each gains.
    int64_t /* fixed */ healing;
    // Seconds for which each neither moves, shoots nor casts.
    int64_t /* fixed */ stun;
    // Metres that each is thrown away from the middle of the area, or else from the caster.
    int64_t /* fixed */ knock_back;
    // Seconds for which its modifier and the units that it spawns last. With 0, for ever.
    int64_t /* fixed */ duration;
    // Becomes `Modifier::add`.
    int64_t /* fixed */ add;
    // Becomes `Modifier::increase`.
    int64_t /* fixed */ increase;
    // Becomes `Modifier::multiply`.
    int64_t /* fixed */ multiply;
    // The type of the units that it spawns for the caster's owner, if any.
    uint64_t /* the key of a row of `units` */ spawn;
    // The kind of its damage, which armour may resist.
    uint64_t /* the key of a row of `rts.damage_kinds` */ damage_kind;
    // How many it spawns.
    uint32_t count;
    // The number that `add`, `increase` and `multiply` change.
    ss_rts_stat stat;
    // Whom it acts on.
    ss_rts_affects affects;
    // It acts only on what has one of these classes.
    uint32_t target_classes;
} ss_rts_effect;

static inline const ss_type* ss_rts_effect_descriptor(void) {
    static const ss_rts_effect initial = {0, 0, 0, 0, 0, 0, 0, 0, SS_FIXED_ONE, 0, 0, 1, 0, 0,
        0xffffffff};
    static const ss_field fields[] = {
        SS_FIELD(ss_rts_effect, radius, "fixed"),
        SS_FIELD(ss_rts_effect, damage, "fixed"),
        SS_FIELD(ss_rts_effect, healing, "fixed"),
        SS_FIELD(ss_rts_effect, stun, "fixed"),
        SS_FIELD(ss_rts_effect, knock_back, "fixed"),
        SS_FIELD(ss_rts_effect, duration, "fixed"),
        SS_FIELD(ss_rts_effect, add, "fixed"),
        SS_FIELD(ss_rts_effect, increase, "fixed"),
        SS_FIELD(ss_rts_effect, multiply, "fixed"),
        SS_FIELD(ss_rts_effect, spawn, "content(units)"),
        SS_FIELD(ss_rts_effect, damage_kind, "content(rts.damage_kinds)"),
        SS_FIELD(ss_rts_effect, count, "u32"),
        SS_FIELD(ss_rts_effect, stat, "enum u32(speed=0, sight=1, range=2, cooldown=3, damage=4, health=5)"),
        SS_FIELD(ss_rts_effect, affects, "enum u32(all=0, enemies=1, allies=2, caster=3)"),
        SS_FIELD(ss_rts_effect, target_classes, "u32"),
    };
    static const ss_type type = {"rts.effects", SS_KEY_WITH_FIELDS, sizeof initial, fields, 15,
        &initial};
    return &type;
}

static inline ss_rts_effect ss_rts_effect_default(void) {
    return *(const ss_rts_effect*)ss_rts_effect_descriptor()->initial;
}

// What an ability is cast at.
typedef uint32_t ss_rts_ability_target;
// Nothing: it is cast where the caster stands.
#define SS_RTS_ABILITY_TARGET_NONE 0
// A point on the ground.
#define SS_RTS_ABILITY_TARGET_POINT 1
// Any unit that the caster's team sees.
#define SS_RTS_ABILITY_TARGET_UNIT 2
// A unit of another team.
#define SS_RTS_ABILITY_TARGET_ENEMY 3
// A unit of the caster's team, or the caster.
#define SS_RTS_ABILITY_TARGET_ALLY 4

// A row of the content table `rts.abilities`: something that a unit can be ordered to cast.
typedef struct ss_rts_ability {
    // The largest gap between the caster's edge and its target, in metres.
    int64_t /* fixed */ range;
    // Seconds for which the caster stands still before the effects happen.
    int64_t /* fixed */ cast_time;
    // Seconds from the effects until the caster can begin it again.
    int64_t /* fixed */ cooldown;
    // The energy that it takes.
    int64_t /* fixed */ cost;
    // What happens, in this order.
    uint64_t /* the key of a row of `rts.effects` */ effects[4];
    // What it is cast at.
    ss_rts_ability_target target;
    // A unit that it is cast at must have one of these classes.
    uint32_t target_classes;
} ss_rts_ability;

static inline const ss_type* ss_rts_ability_descriptor(void) {
    static const ss_rts_ability initial = {0, 0, 0, 0, {0}, 0, 0xffffffff};
    static const ss_field fields[] = {
        SS_FIELD(ss_rts_ability, range, "fixed"),
        SS_FIELD(ss_rts_ability, cast_time, "fixed"),
        SS_FIELD(ss_rts_ability, cooldown, "fixed"),
        SS_FIELD(ss_rts_ability, cost, "fixed"),
        SS_FIELD(ss_rts_ability, effects, "[content(rts.effects); 4]"),
        SS_FIELD(ss_rts_ability, target, "enum u32(none=0, point=1, unit=2, enemy=3, ally=4)"),
        SS_FIELD(ss_rts_ability, target_classes, "u32"),
    };
    static const ss_type type = {"rts.abilities", SS_KEY_WITH_FIELDS, sizeof initial, fields, 7,
        &initial};
    return &type;
}

static inline ss_rts_ability ss_rts_ability_default(void) {
    return *(const ss_rts_ability*)ss_rts_ability_descriptor()->initial;
}

// Marks a unit that is inside another. It has no transform until it gets out.
typedef struct ss_rts_aboard {
    // Where its transport is.
    ss_vector2 position;
    // Its transport.
    ss_entity transport;
    // The library's own.
    ss_vector scale;
    // The library's own.
    bool spills;
    // The library's own.
    uint8_t spare[7];
} ss_rts_aboard;

static inline const ss_type* ss_rts_aboard_descriptor(void) {
    static const ss_rts_aboard initial = {{0, 0}, {0, 0}, {0, 0, 0}, false, {0}};
    static const ss_field fields[] = {
        SS_FIELD(ss_rts_aboard, position, "{x: fixed, y: fixed}"),
        SS_FIELD(ss_rts_aboard, transport, "handle"),
        SS_FIELD(ss_rts_aboard, scale, "{x: fixed, y: fixed, z: fixed}"),
        SS_FIELD(ss_rts_aboard, spills, "bool"),
        SS_FIELD(ss_rts_aboard, spare, "[u8; 7]"),
    };
    static const ss_type type = {"rts.aboard", SS_KEY_WITH_FIELDS, sizeof initial, fields, 5,
        &initial};
    return &type;
}

static inline ss_rts_aboard ss_rts_aboard_default(void) {
    return *(const ss_rts_aboard*)ss_rts_aboard_descriptor()->initial;
}

// The event for a unit that an effect has acted on or spawned. Its subject is that unit.
typedef struct ss_rts_affected {
    // Which.
    uint64_t /* the key of a row of `rts.effects` */ effect;
    // Who caused it, if anyone.
    ss_entity caster;
} ss_rts_affected;

static inline const ss_type* ss_rts_affected_descriptor(void) {
    static const ss_rts_affected initial = {0, {0, 0}};
    static const ss_field fields[] = {
        SS_FIELD(ss_rts_affected, effect, "content(rts.effects)"),
        SS_FIELD(ss_rts_affected, caster, "handle"),
    };
    static const ss_type type = {"rts.affected", SS_KEY_WITH_FIELDS, sizeof initial, fields, 2,
        &initial};
    return &type;
}

static inline ss_rts_affected ss_rts_affected_default(void) {
    return *(const ss_rts_affected*)ss_rts_affected_descriptor()->initial;
}

// What a unit does about enemies of its own accord.
typedef uint32_t ss_rts_stance;
// It shoots, goes for enemies within its lookout, and answers fire and calls for help.
#define SS_RTS_STANCE_AGGRESSIVE 0
// It shoots at what is in range.
#define SS_RTS_STANCE_DEFENSIVE 1
// It shoots only at what it is ordered to attack.
#define SS_RTS_STANCE_HOLD_FIRE 2

// What a unit's order leaves it free to do.
typedef uint32_t ss_rts_duty;
// Whatever its stance says.
#define SS_RTS_DUTY_FREE 0
// It does not look beyond its range.
#define SS_RTS_DUTY_STAND 1
// It shoots only with weapons that fire on the move.
#define SS_RTS_DUTY_TRAVEL 2
// It shoots at its target or not at all, even if that is no enemy.
#define SS_RTS_DUTY_FOCUS 3
// It shoots at its `GroundTarget`.
#define SS_RTS_DUTY_BOMBARD 4

// Makes an entity with a transform and a `Weapon` use it.
typedef struct ss_rts_aim {
    // What it shoots at or goes for; null for nothing.
    ss_entity target;
    // From it to its target, or to the nearest point of a building.
    ss_vector2 offset;
    // How many metres too far away its target is; 0 or less when in range.
    int64_t /* fixed */ shortfall;
    // Ticks until it can shoot.
    int64_t /* fixed */ reload;
    // The game's to set.
    ss_rts_stance stance;
    // Set by orders, or by a game that has its own.
    ss_rts_duty duty;
} ss_rts_aim;

static inline const ss_type* ss_rts_aim_descriptor(void) {
    static const ss_rts_aim initial = {{0, 0}, {0, 0}, 0, 0, 0, 0};
    static const ss_field fields[] = {
        SS_FIELD(ss_rts_aim, target, "handle"),
        SS_FIELD(ss_rts_aim, offset, "{x: fixed, y: fixed}"),
        SS_FIELD(ss_rts_aim, shortfall, "fixed"),
        SS_FIELD(ss_rts_aim, reload, "fixed"),
        SS_FIELD(ss_rts_aim, stance, "enum u32(aggressive=0, defensive=1, hold_fire=2)"),
        SS_FIELD(ss_rts_aim, duty, "enum u32(free=0, stand=1, travel=2, focus=3, bombard=4)"),
    };
    static const ss_type type = {"rts.aim", SS_KEY_WITH_FIELDS, sizeof initial, fields, 6,
        &initial};
    return &type;
}

static inline ss_rts_aim ss_rts_aim_default(void) {
    return *(const ss_rts_aim*)ss_rts_aim_descriptor()->initial;
}

// How a unit is getting on with an `approach`.
typedef uint32_t ss_rts_approach;
// It is on its way, or waits for others to leave it a place.
#define SS_RTS_APPROACH_UNDER_WAY 0
// It is near enough, and stands still.
#define SS_RTS_APPROACH_THERE 1
// The ground lets it no nearer, or the target is not where it was. A further call tries again.
#define SS_RTS_APPROACH_BLOCKED 2

// Gives an entity with `Health` an armour. Systems may change it.
typedef struct ss_rts_armoured {
    // Its row of the table `rts.armour`.
    uint64_t /* the key of a row of `rts.armour` */ armour;
} ss_rts_armoured;

static inline const ss_type* ss_rts_armoured_descriptor(void) {
    static const ss_rts_armoured initial = {0};
    static const ss_field fields[] = {
        SS_FIELD(ss_rts_armoured, armour, "content(rts.armour)"),
    };
    static const ss_type type = {"rts.armoured", SS_KEY_WITH_FIELDS, sizeof initial, fields, 1,
        &initial};
    return &type;
}

static inline ss_rts_armoured ss_rts_armoured_default(void) {
    return *(const ss_rts_armoured*)ss_rts_armoured_descriptor()->initial;
}

// The event for a unit that has reached its place in a move, an attack-move or a patrol, or the
// end of an approach. Its subject is the unit.
typedef struct ss_rts_arrived {
    // The order's point, or the nearest one that could be reached.
    ss_vector2 goal;
} ss_rts_arrived;

static inline const ss_type* ss_rts_arrived_descriptor(void) {
    static const ss_rts_arrived initial = {{0, 0}};
    static const ss_field fields[] = {
        SS_FIELD(ss_rts_arrived, goal, "{x: fixed, y: fixed}"),
    };
    static const ss_type type = {"rts.arrived", SS_KEY_WITH_FIELDS, sizeof initial, fields, 1,
        &initial};
    return &type;
}

static inline ss_rts_arrived ss_rts_arrived_default(void) {
    return *(const ss_rts_arrived*)ss_rts_arrived_descriptor()->initial;
}

// Keeps a unit where it is: it neither walks nor is pushed. Orders add and remove it as a unit
// holds its position.
static inline const ss_type* ss_rts_braced_descriptor(void) {
    static const ss_type type = SS_TAG_TYPE("rts.braced");
    return &type;
}

// The event for an ability whose effects happen in this tick. Its subject is the caster.
typedef struct ss_rts_cast {
    // The point that it was cast at, or else where the caster stands.
    ss_vector2 point;
    // Which.
    uint64_t /* the key of a row of `rts.abilities` */ ability;
    // The unit that it was cast at, if any.
    ss_entity target;
} ss_rts_cast;

static inline const ss_type* ss_rts_cast_descriptor(void) {
    static const ss_rts_cast initial = {{0, 0}, 0, {0, 0}};
    static const ss_field fields[] = {
        SS_FIELD(ss_rts_cast, point, "{x: fixed, y: fixed}"),
        SS_FIELD(ss_rts_cast, ability, "content(rts.abilities)"),
        SS_FIELD(ss_rts_cast, target, "handle"),
    };
    static const ss_type type = {"rts.cast", SS_KEY_WITH_FIELDS, sizeof initial, fields, 3,
        &initial};
    return &type;
}

static inline ss_rts_cast ss_rts_cast_default(void) {
    return *(const ss_rts_cast*)ss_rts_cast_descriptor()->initial;
}

// Hides an entity from every other team that has no `Detector` near it. Systems may add and
// remove it.
static inline const ss_type* ss_rts_cloaked_descriptor(void) {
    static const ss_type type = SS_TAG_TYPE("rts.cloaked");
    return &type;
}

// An element of a unit's list, for each ability with a cooldown that it has cast.
typedef struct ss_rts_cooldown {
    // Which.
    uint64_t /* the key of a row of `rts.abilities` */ ability;
    // The tick on which it was cast.
    uint32_t start_tick;
    // The first tick on which it can be begun again.
    uint32_t end_tick;
} ss_rts_cooldown;

static inline const ss_type* ss_rts_cooldown_descriptor(void) {
    static const ss_rts_cooldown initial = {0, 0, 0};
    static const ss_field fields[] = {
        SS_FIELD(ss_rts_cooldown, ability, "content(rts.abilities)"),
        SS_FIELD(ss_rts_cooldown, start_tick, "u32"),
        SS_FIELD(ss_rts_cooldown, end_tick, "u32"),
    };
    static const ss_type type = {"rts.cooldown", SS_KEY_WITH_FIELDS, sizeof initial, fields, 3,
        &initial};
    return &type;
}

static inline ss_rts_cooldown ss_rts_cooldown_default(void) {
    return *(const ss_rts_cooldown*)ss_rts_cooldown_descriptor()->initial;
}

// A row of the content table `rts.custom_orders`, which `add_order_kind` makes.
typedef struct ss_rts_custom_order {
    // What the unit's weapons do meanwhile.
    ss_rts_duty duty;
} ss_rts_custom_order;

static inline const ss_type* ss_rts_custom_order_descriptor(void) {
    static const ss_rts_custom_order initial = {2};
    static const ss_field fields[] = {
        SS_FIELD(ss_rts_custom_order, duty, "enum u32(free=0, stand=1, travel=2, focus=3, bombard=4)"),
    };
    static const ss_type type = {"rts.custom_orders", SS_KEY_WITH_FIELDS, sizeof initial, fields,
        1, &initial};
    return &type;
}

static inline ss_rts_custom_order ss_rts_custom_order_default(void) {
    return *(const ss_rts_custom_order*)ss_rts_custom_order_descriptor()->initial;
}

// One blow. The world's list of them is the tick's damage, which serial systems may add to or
// change until `rts.combat.resolve` applies it. Weapons add theirs in `rts.combat.fire`. A
// parallel system sends one as a message.
typedef struct ss_rts_damage {
    // Who takes it. A message's own target replaces it.
    ss_entity target;
    // Who dealt it, who may be dead by now.
    ss_entity source;
    // The source's type when it struck.
    uint64_t /* the key of a row of `units` */ source_type;
    // Health points; negative to heal.
    int64_t /* fixed */ amount;
    // The number of the source's owner when it struck.
    uint32_t source_owner;
    // 0 for weapons. Other values are the game's.
    uint32_t kind;
    // How it does against armour, which `rts.combat.resolve` applies; or none.
    uint64_t /* the key of a row of `rts.damage_kinds` */ damage_kind;
} ss_rts_damage;

static inline const ss_type* ss_rts_damage_descriptor(void) {
    static const ss_rts_damage initial = {{0, 0}, {0, 0}, 0, 0, 0, 0, 0};
    static const ss_field fields[] = {
        SS_FIELD(ss_rts_damage, target, "handle"),
        SS_FIELD(ss_rts_damage, source, "handle"),
        SS_FIELD(ss_rts_damage, source_type, "content(units)"),
        SS_FIELD(ss_rts_damage, amount, "fixed"),
        SS_FIELD(ss_rts_damage, source_owner, "u32"),
        SS_FIELD(ss_rts_damage, kind, "u32"),
        SS_FIELD(ss_rts_damage, damage_kind, "content(rts.damage_kinds)"),
    };
    static const ss_type type = {"rts.damage", SS_KEY_WITH_FIELDS, sizeof initial, fields, 7,
        &initial};
    return &type;
}

static inline ss_rts_damage ss_rts_damage_default(void) {
    return *(const ss_rts_damage*)ss_rts_damage_descriptor()->initial;
}

// The event for an entity that has been hurt or healed. Its subject is that entity.
typedef struct ss_rts_damaged {
    // The sum of the tick's blows, after armour.
    int64_t /* fixed */ amount;
    // Who dealt the largest.
    ss_entity source;
} ss_rts_damaged;

static inline const ss_type* ss_rts_damaged_descriptor(void) {
    static const ss_rts_damaged initial = {0, {0, 0}};
    static const ss_field fields[] = {
        SS_FIELD(ss_rts_damaged, amount, "fixed"),
        SS_FIELD(ss_rts_damaged, source, "handle"),
    };
    static const ss_type type = {"rts.damaged", SS_KEY_WITH_FIELDS, sizeof initial, fields, 2,
        &initial};
    return &type;
}

static inline ss_rts_damaged ss_rts_damaged_default(void) {
    return *(const ss_rts_damaged*)ss_rts_damaged_descriptor()->initial;
}

// What a parallel system looks up to call `destination`.
// It only names the module's private state, and cannot be read or added.
static inline const ss_type* ss_rts_destination_descriptor(void) {
    static const ss_type type = SS_TAG_TYPE("rts.journey");
    return &type;
}

// On a cloaked entity that some team detects. No player is shown it.
typedef struct ss_rts_detected {
    // Who detects it: bit 0 for player 1, and so on.
    uint16_t players;
} ss_rts_detected;

static inline const ss_type* ss_rts_detected_descriptor(void) {
    static const ss_rts_detected initial = {0};
    static const ss_field fields[] = {
        SS_FIELD(ss_rts_detected, players, "u16"),
    };
    static const ss_type type = {"rts.detected", SS_KEY_WITH_FIELDS, sizeof initial, fields, 1,
        &initial};
    return &type;
}

static inline ss_rts_detected ss_rts_detected_default(void) {
    return *(const ss_rts_detected*)ss_rts_detected_descriptor()->initial;
}

// Lets its owner's team see the cloaked entities around it, where the fog shows them.
typedef struct ss_rts_detector {
    // In metres from centre to centre, and taken as 256 if more.
    int64_t /* fixed */ range;
} ss_rts_detector;

static inline const ss_type* ss_rts_detector_descriptor(void) {
    static const ss_rts_detector initial = {0};
    static const ss_field fields[] = {
        SS_FIELD(ss_rts_detector, range, "fixed"),
    };
    static const ss_type type = {"rts.detector", SS_KEY_WITH_FIELDS, sizeof initial, fields, 1,
        &initial};
    return &type;
}

static inline ss_rts_detector ss_rts_detector_default(void) {
    return *(const ss_rts_detector*)ss_rts_detector_descriptor()->initial;
}

// The event for a death. Its subject is the entity, which stays readable until the tick ends.
typedef struct ss_rts_died {
    // Where it stood.
    ss_vector2 at;
    // Its type, if it is a unit.
    uint64_t /* the key of a row of `units` */ unit_type;
    // Who dealt the largest blow of the tick; null if none did.
    ss_entity killer;
    // Its owner's number.
    uint32_t owner;
    // The number of the killer's owner.
    uint32_t killer_owner;
} ss_rts_died;

static inline const ss_type* ss_rts_died_descriptor(void) {
    static const ss_rts_died initial = {{0, 0}, 0, {0, 0}, 0, 0};
    static const ss_field fields[] = {
        SS_FIELD(ss_rts_died, at, "{x: fixed, y: fixed}"),
        SS_FIELD(ss_rts_died, unit_type, "content(units)"),
        SS_FIELD(ss_rts_died, killer, "handle"),
        SS_FIELD(ss_rts_died, owner, "u32"),
        SS_FIELD(ss_rts_died, killer_owner, "u32"),
    };
    static const ss_type type = {"rts.died", SS_KEY_WITH_FIELDS, sizeof initial, fields, 5,
        &initial};
    return &type;
}

static inline ss_rts_died ss_rts_died_default(void) {
    return *(const ss_rts_died*)ss_rts_died_descriptor()->initial;
}

// An attack that has begun: a component of a unit while its first weapon winds up.
typedef struct ss_rts_wind_up {
    // What it will strike; null for the ground.
    ss_entity target;
    // The tick of the shot, or 0 for no attack.
    uint64_t end_tick;
} ss_rts_wind_up;

static inline const ss_type* ss_rts_wind_up_descriptor(void) {
    static const ss_rts_wind_up initial = {{0, 0}, 0};
    static const ss_field fields[] = {
        SS_FIELD(ss_rts_wind_up, target, "handle"),
        SS_FIELD(ss_rts_wind_up, end_tick, "u64"),
    };
    static const ss_type type = {"rts.wind_up", SS_KEY_WITH_FIELDS, sizeof initial, fields, 2,
        &initial};
    return &type;
}

static inline ss_rts_wind_up ss_rts_wind_up_default(void) {
    return *(const ss_rts_wind_up*)ss_rts_wind_up_descriptor()->initial;
}

// One of a unit's weapons besides its first, and what that is doing.
typedef struct ss_rts_mount {
    // With no `target_classes` it is absent.
    ss_rts_weapon weapon;
    // How it is mounted.
    ss_rts_turret turret;
    // Its stance and duty follow from the unit's.
    ss_rts_aim aim;
    // Its attack, if one has begun.
    ss_rts_wind_up wind_up;
} ss_rts_mount;

static inline ss_rts_mount ss_rts_mount_default(void) {
    static const ss_rts_mount initial = {{0, 0, SS_FIXED_ONE, SS_FIXED_ONE, 0, 0, 0, 0, 0, 0, 0, 0,
        0}, {0, 0, false, {0}}, {{0, 0}, {0, 0}, 0, 0, 0, 0}, {{0, 0}, 0}};
    return initial;
}

// A unit's further weapons, which systems may change. Its `Aim` shows the target that it goes
// for: that of the first of its weapons that has one.
typedef struct ss_rts_extra_weapons {
    // Weapons 1 to 3.
    ss_rts_mount mounts[3];
    // The target of weapon 0, which is the unit's `Weapon`.
    ss_entity first_target;
} ss_rts_extra_weapons;

static inline const ss_type* ss_rts_extra_weapons_descriptor(void) {
    static const ss_rts_extra_weapons initial = {{{{0, 0, SS_FIXED_ONE, SS_FIXED_ONE, 0, 0, 0, 0,
        0, 0, 0, 0, 0}, {0, 0, false, {0}}, {{0, 0}, {0, 0}, 0, 0, 0, 0}, {{0, 0}, 0}}, {{0, 0,
        SS_FIXED_ONE, SS_FIXED_ONE, 0, 0, 0, 0, 0, 0, 0, 0, 0}, {0, 0, false, {0}}, {{0, 0}, {0,
        0}, 0, 0, 0, 0}, {{0, 0}, 0}}, {{0, 0, SS_FIXED_ONE, SS_FIXED_ONE, 0, 0, 0, 0, 0, 0, 0, 0,
        0}, {0, 0, false, {0}}, {{0, 0}, {0, 0}, 0, 0, 0, 0}, {{0, 0}, 0}}}, {0, 0}};
    static const ss_field fields[] = {
        SS_FIELD(ss_rts_extra_weapons, mounts, "[{weapon: {range: fixed, damage: fixed, cooldown: fixed, accuracy: fixed, projectile_speed: fixed, splash: fixed, scatter: fixed, lookout: fixed, target_classes: u32, prefers: enum u32(nearest=0, weakest=1, strongest=2, vulnerable=3), minimum_range: fixed, wind_up: fixed, damage_kind: content(rts.damage_kinds)}, turret: {turn_rate: fixed, angle: fixed, fires_on_move: bool, spare: [u8; 7]}, aim: {target: handle, offset: {x: fixed, y: fixed}, shortfall: fixed, reload: fixed, stance: enum u32(aggressive=0, defensive=1, hold_fire=2), duty: enum u32(free=0, stand=1, travel=2, focus=3, bombard=4)}, wind_up: {target: handle, end_tick: u64}}; 3]"),
        SS_FIELD(ss_rts_extra_weapons, first_target, "handle"),
    };
    static const ss_type type = {"rts.extra_weapons", SS_KEY_WITH_FIELDS, sizeof initial, fields,
        2, &initial};
    return &type;
}

static inline ss_rts_extra_weapons ss_rts_extra_weapons_default(void) {
    return *(const ss_rts_extra_weapons*)ss_rts_extra_weapons_descriptor()->initial;
}

// The event for a shot. Its subject is the shooter. It does not say where the target is, since
// whoever sees the shooter gets it.
typedef struct ss_rts_fired {
    // What it was aimed at; null for the ground.
    ss_entity target;
    // Where the shooter stood.
    ss_vector2 from;
    // Toward the target, one metre long.
    ss_vector2 direction;
    // The shooter's height, in metres.
    int64_t /* fixed */ height;
    // Which of the shooter's weapons; 0 for the first.
    uint64_t weapon;
} ss_rts_fired;

static inline const ss_type* ss_rts_fired_descriptor(void) {
    static const ss_rts_fired initial = {{0, 0}, {0, 0}, {0, 0}, 0, 0};
    static const ss_field fields[] = {
        SS_FIELD(ss_rts_fired, target, "handle"),
        SS_FIELD(ss_rts_fired, from, "{x: fixed, y: fixed}"),
        SS_FIELD(ss_rts_fired, direction, "{x: fixed, y: fixed}"),
        SS_FIELD(ss_rts_fired, height, "fixed"),
        SS_FIELD(ss_rts_fired, weapon, "u64"),
    };
    static const ss_type type = {"rts.fired", SS_KEY_WITH_FIELDS, sizeof initial, fields, 5,
        &initial};
    return &type;
}

static inline ss_rts_fired ss_rts_fired_default(void) {
    return *(const ss_rts_fired*)ss_rts_fired_descriptor()->initial;
}

// What a player knows of one cell. The values suit a texture of one channel.
typedef uint8_t ss_rts_fog;
// Never seen.
#define SS_RTS_FOG_UNEXPLORED 0
// Seen before, but not now.
#define SS_RTS_FOG_EXPLORED 128
// Seen now.
#define SS_RTS_FOG_VISIBLE 255

// Where the fog's cells lie. All is zero while the match has no fog.
typedef struct ss_rts_fog_grid {
    // The lowest corner of the first cell.
    ss_vector2 origin;
    // The side of a cell, in metres.
    int64_t /* fixed */ cell_size;
    // The number of columns.
    uint32_t width;
    // The number of rows.
    uint32_t height;
} ss_rts_fog_grid;

static inline const ss_type* ss_rts_fog_grid_descriptor(void) {
    static const ss_rts_fog_grid initial = {{0, 0}, 0, 0, 0};
    static const ss_field fields[] = {
        SS_FIELD(ss_rts_fog_grid, origin, "{x: fixed, y: fixed}"),
        SS_FIELD(ss_rts_fog_grid, cell_size, "fixed"),
        SS_FIELD(ss_rts_fog_grid, width, "u32"),
        SS_FIELD(ss_rts_fog_grid, height, "u32"),
    };
    static const ss_type type = {"rts.fog_grid", SS_KEY_WITH_FIELDS, sizeof initial, fields, 4,
        &initial};
    return &type;
}

static inline ss_rts_fog_grid ss_rts_fog_grid_default(void) {
    return *(const ss_rts_fog_grid*)ss_rts_fog_grid_descriptor()->initial;
}

// The world's list of these holds the fog. It has no use outside this module.
typedef struct ss_rts_fog_word {
    // The library's own.
    uint32_t cells;
} ss_rts_fog_word;

static inline const ss_type* ss_rts_fog_word_descriptor(void) {
    static const ss_rts_fog_word initial = {0};
    static const ss_field fields[] = {
        SS_FIELD(ss_rts_fog_word, cells, "u32"),
    };
    static const ss_type type = {"rts.fog", SS_KEY_WITH_FIELDS, sizeof initial, fields, 1,
        &initial};
    return &type;
}

static inline ss_rts_fog_word ss_rts_fog_word_default(void) {
    return *(const ss_rts_fog_word*)ss_rts_fog_word_descriptor()->initial;
}

// Keeps an entity's `Obstacle` centred on it when it is moved. A unit whose type has a
// footprint has one.
static inline const ss_type* ss_rts_footprint_descriptor(void) {
    static const ss_type type = SS_TAG_TYPE("rts.footprint");
    return &type;
}

// A row of the content table `rts.formations`: ranks, one behind another, with the shortest
// ranges in front and the unarmed last.
typedef struct ss_rts_formation {
    // About how many times as wide as deep it is, unless it has a `width`.
    int64_t /* fixed */ ratio;
    // Metres between the edges of neighbours.
    int64_t /* fixed */ gap;
    // How many stand in the first rank, or 0 to go by `ratio`.
    uint32_t width;
    // With a `width`, how many more stand in each further rank.
    uint16_t widening;
    // Whether the group marches in its ranks, at the speed of its slowest unit.
    bool keeps_together;
    // Unused.
    uint8_t spare;
} ss_rts_formation;

static inline const ss_type* ss_rts_formation_descriptor(void) {
    static const ss_rts_formation initial = {SS_FIXED_ONE, SS_FIXED_ONE, 0, 0, true, 0};
    static const ss_field fields[] = {
        SS_FIELD(ss_rts_formation, ratio, "fixed"),
        SS_FIELD(ss_rts_formation, gap, "fixed"),
        SS_FIELD(ss_rts_formation, width, "u32"),
        SS_FIELD(ss_rts_formation, widening, "u16"),
        SS_FIELD(ss_rts_formation, keeps_together, "bool"),
        SS_FIELD(ss_rts_formation, spare, "u8"),
    };
    static const ss_type type = {"rts.formations", SS_KEY_WITH_FIELDS, sizeof initial, fields, 6,
        &initial};
    return &type;
}

static inline ss_rts_formation ss_rts_formation_default(void) {
    return *(const ss_rts_formation*)ss_rts_formation_descriptor()->initial;
}

// Lets the team of an `Obstacle`'s owner pass through it.
static inline const ss_type* ss_rts_gate_descriptor(void) {
    static const ss_type type = SS_TAG_TYPE("rts.gate");
    return &type;
}

// Where a unit shoots while its duty is `Duty::BOMBARD`.
typedef struct ss_rts_ground_target {
    // A point on the ground.
    ss_vector2 point;
} ss_rts_ground_target;

static inline const ss_type* ss_rts_ground_target_descriptor(void) {
    static const ss_rts_ground_target initial = {{0, 0}};
    static const ss_field fields[] = {
        SS_FIELD(ss_rts_ground_target, point, "{x: fixed, y: fixed}"),
    };
    static const ss_type type = {"rts.ground_target", SS_KEY_WITH_FIELDS, sizeof initial, fields,
        1, &initial};
    return &type;
}

static inline ss_rts_ground_target ss_rts_ground_target_default(void) {
    return *(const ss_rts_ground_target*)ss_rts_ground_target_descriptor()->initial;
}

// Lets an entity be hurt. It dies when it has no points left.
typedef struct ss_rts_health {
    // What it has left.
    int64_t /* fixed */ points;
    // Healing stops here.
    int64_t /* fixed */ maximum;
} ss_rts_health;

static inline const ss_type* ss_rts_health_descriptor(void) {
    static const ss_rts_health initial = {SS_FIXED_ONE, SS_FIXED_ONE};
    static const ss_field fields[] = {
        SS_FIELD(ss_rts_health, points, "fixed"),
        SS_FIELD(ss_rts_health, maximum, "fixed"),
    };
    static const ss_type type = {"rts.health", SS_KEY_WITH_FIELDS, sizeof initial, fields, 2,
        &initial};
    return &type;
}

static inline ss_rts_health ss_rts_health_default(void) {
    return *(const ss_rts_health*)ss_rts_health_descriptor()->initial;
}

// Makes an entity with a transform and `Health` something that weapons can
// hit. One with an `Obstacle` is hit as that rectangle.
typedef struct ss_rts_hitbox {
    // In metres, and taken as 16 if more.
    int64_t /* fixed */ radius;
    // Bits whose meaning is the game's, such as living and mechanical.
    uint32_t classes;
    // Enemies go for a higher one first.
    int32_t priority;
} ss_rts_hitbox;

static inline const ss_type* ss_rts_hitbox_descriptor(void) {
    static const ss_rts_hitbox initial = {2147483648, 1, 0};
    static const ss_field fields[] = {
        SS_FIELD(ss_rts_hitbox, radius, "fixed"),
        SS_FIELD(ss_rts_hitbox, classes, "u32"),
        SS_FIELD(ss_rts_hitbox, priority, "i32"),
    };
    static const ss_type type = {"rts.hitbox", SS_KEY_WITH_FIELDS, sizeof initial, fields, 3,
        &initial};
    return &type;
}

static inline ss_rts_hitbox ss_rts_hitbox_default(void) {
    return *(const ss_rts_hitbox*)ss_rts_hitbox_descriptor()->initial;
}

// An effect that is about to happen. Triggers set one off with `call rts.effect(...)`.
typedef struct ss_rts_impact {
    // Where, unless it has a target.
    ss_vector2 point;
    // What.
    uint64_t /* the key of a row of `rts.effects` */ effect;
    // Who caused it, if anyone.
    ss_entity caster;
    // On whom, if anyone.
    ss_entity target;
    // The number of the player whose effect it is. A caster's owner replaces it.
    uint32_t owner;
    // Unused.
    uint32_t spare;
} ss_rts_impact;

static inline const ss_type* ss_rts_impact_descriptor(void) {
    static const ss_rts_impact initial = {{0, 0}, 0, {0, 0}, {0, 0}, 0, 0};
    static const ss_field fields[] = {
        SS_FIELD(ss_rts_impact, point, "{x: fixed, y: fixed}"),
        SS_FIELD(ss_rts_impact, effect, "content(rts.effects)"),
        SS_FIELD(ss_rts_impact, caster, "handle"),
        SS_FIELD(ss_rts_impact, target, "handle"),
        SS_FIELD(ss_rts_impact, owner, "u32"),
        SS_FIELD(ss_rts_impact, spare, "u32"),
    };
    static const ss_type type = {"rts.effect", SS_KEY_WITH_FIELDS, sizeof initial, fields, 6,
        &initial};
    return &type;
}

static inline ss_rts_impact ss_rts_impact_default(void) {
    return *(const ss_rts_impact*)ss_rts_impact_descriptor()->initial;
}

// The event for a projectile that has come down. Its subject is the projectile.
typedef struct ss_rts_landed {
    // Where.
    ss_vector2 at;
    // How far its damage reached, in metres.
    int64_t /* fixed */ splash;
    // At what height, in metres.
    int64_t /* fixed */ height;
} ss_rts_landed;

static inline const ss_type* ss_rts_landed_descriptor(void) {
    static const ss_rts_landed initial = {{0, 0}, 0, 0};
    static const ss_field fields[] = {
        SS_FIELD(ss_rts_landed, at, "{x: fixed, y: fixed}"),
        SS_FIELD(ss_rts_landed, splash, "fixed"),
        SS_FIELD(ss_rts_landed, height, "fixed"),
    };
    static const ss_type type = {"rts.landed", SS_KEY_WITH_FIELDS, sizeof initial, fields, 3,
        &initial};
    return &type;
}

static inline ss_rts_landed ss_rts_landed_default(void) {
    return *(const ss_rts_landed*)ss_rts_landed_descriptor()->initial;
}

// Makes players remember an entity as they do those with an `Obstacle`.
typedef struct ss_rts_landmark {
    // For the game to tell what to draw, if the entity has no unit type.
    uint64_t kind;
} ss_rts_landmark;

static inline const ss_type* ss_rts_landmark_descriptor(void) {
    static const ss_rts_landmark initial = {0};
    static const ss_field fields[] = {
        SS_FIELD(ss_rts_landmark, kind, "u64"),
    };
    static const ss_type type = {"rts.landmark", SS_KEY_WITH_FIELDS, sizeof initial, fields, 1,
        &initial};
    return &type;
}

static inline ss_rts_landmark ss_rts_landmark_default(void) {
    return *(const ss_rts_landmark*)ss_rts_landmark_descriptor()->initial;
}

// Blocks a rectangle of cells for as long as its entity has it.
//
// Units that are on those cells are moved to the nearest free ground.
typedef struct ss_rts_obstacle {
    // The first column.
    int32_t x;
    // The first row.
    int32_t y;
    // How many columns.
    int32_t width;
    // How many rows.
    int32_t height;
} ss_rts_obstacle;

static inline const ss_type* ss_rts_obstacle_descriptor(void) {
    static const ss_rts_obstacle initial = {0, 0, 1, 1};
    static const ss_field fields[] = {
        SS_FIELD(ss_rts_obstacle, x, "i32"),
        SS_FIELD(ss_rts_obstacle, y, "i32"),
        SS_FIELD(ss_rts_obstacle, width, "i32"),
        SS_FIELD(ss_rts_obstacle, height, "i32"),
    };
    static const ss_type type = {"rts.obstacle", SS_KEY_WITH_FIELDS, sizeof initial, fields, 4,
        &initial};
    return &type;
}

static inline ss_rts_obstacle ss_rts_obstacle_default(void) {
    return *(const ss_rts_obstacle*)ss_rts_obstacle_descriptor()->initial;
}

// An element of each player's list: another's building or landmark as it was last seen.
//
// The list is in entity order. An element stays until its place is seen without it.
typedef struct ss_rts_last_seen {
    // Where it stood.
    ss_vector position;
    // How it was turned.
    ss_quaternion rotation;
    // It may be gone by now.
    ss_entity entity;
    // Null if it was no unit.
    uint64_t /* the key of a row of `units` */ unit_type;
    // That of its `Landmark`, or 0.
    uint64_t kind;
    // Its obstacle, or one without width and height.
    ss_rts_obstacle footprint;
    // Its owner's number, or 0 for nobody.
    uint32_t owner;
    // The last tick on which it was seen. While it is in sight, that is the current one.
    uint32_t tick;
} ss_rts_last_seen;

static inline const ss_type* ss_rts_last_seen_descriptor(void) {
    static const ss_rts_last_seen initial = {{0, 0, 0}, {0, 0, 0, SS_FIXED_ONE}, {0, 0}, 0, 0, {0,
        0, 1, 1}, 0, 0};
    static const ss_field fields[] = {
        SS_FIELD(ss_rts_last_seen, position, "{x: fixed, y: fixed, z: fixed}"),
        SS_FIELD(ss_rts_last_seen, rotation, "{x: fixed, y: fixed, z: fixed, w: fixed}"),
        SS_FIELD(ss_rts_last_seen, entity, "handle"),
        SS_FIELD(ss_rts_last_seen, unit_type, "content(units)"),
        SS_FIELD(ss_rts_last_seen, kind, "u64"),
        SS_FIELD(ss_rts_last_seen, footprint, "{x: i32, y: i32, width: i32, height: i32}"),
        SS_FIELD(ss_rts_last_seen, owner, "u32"),
        SS_FIELD(ss_rts_last_seen, tick, "u32"),
    };
    static const ss_type type = {"rts.last_seen", SS_KEY_WITH_FIELDS, sizeof initial, fields, 8,
        &initial};
    return &type;
}

static inline ss_rts_last_seen ss_rts_last_seen_default(void) {
    return *(const ss_rts_last_seen*)ss_rts_last_seen_descriptor()->initial;
}

// A rectangle of the map's cells.
typedef struct ss_rts_map_area {
    // The first column.
    int32_t x;
    // The first row.
    int32_t y;
    // How many columns.
    int32_t width;
    // How many rows.
    int32_t height;
} ss_rts_map_area;

static inline ss_rts_map_area ss_rts_map_area_default(void) {
    static const ss_rts_map_area initial = {0, 0, 1, 1};
    return initial;
}

// The set-up has one for each cell of the map, row by row.
typedef struct ss_rts_map_cell {
    // What covers it.
    ss_rts_terrain terrain;
} ss_rts_map_cell;

static inline const ss_type* ss_rts_map_cell_descriptor(void) {
    static const ss_rts_map_cell initial = {0};
    static const ss_field fields[] = {
        SS_FIELD(ss_rts_map_cell, terrain, "enum u8(ground=0, swamp=1, water=2, trees=3, wall=4)"),
    };
    static const ss_type type = {"rts.map_cells", SS_KEY_WITH_FIELDS, sizeof initial, fields, 1,
        &initial};
    return &type;
}

static inline ss_rts_map_cell ss_rts_map_cell_default(void) {
    return *(const ss_rts_map_cell*)ss_rts_map_cell_descriptor()->initial;
}

// With a `MapRelief`, the set-up has one for each cell of the map, row by row.
typedef struct ss_rts_map_height {
    // The height of the cell's centre, in 65,535ths of the relief.
    uint16_t level;
} ss_rts_map_height;

static inline const ss_type* ss_rts_map_height_descriptor(void) {
    static const ss_rts_map_height initial = {0};
    static const ss_field fields[] = {
        SS_FIELD(ss_rts_map_height, level, "u16"),
    };
    static const ss_type type = {"rts.map_heights", SS_KEY_WITH_FIELDS, sizeof initial, fields, 1,
        &initial};
    return &type;
}

static inline ss_rts_map_height ss_rts_map_height_default(void) {
    return *(const ss_rts_map_height*)ss_rts_map_height_descriptor()->initial;
}

// A set-up whose map has a game's own kinds of terrain has one for each cell, row by row.
typedef struct ss_rts_map_letter {
    // The letter of the cell's kind, or 0 for what its `MapCell` says.
    uint8_t letter;
} ss_rts_map_letter;

static inline const ss_type* ss_rts_map_letter_descriptor(void) {
    static const ss_rts_map_letter initial = {0};
    static const ss_field fields[] = {
        SS_FIELD(ss_rts_map_letter, letter, "u8"),
    };
    static const ss_type type = {"rts.map_letters", SS_KEY_WITH_FIELDS, sizeof initial, fields, 1,
        &initial};
    return &type;
}

static inline ss_rts_map_letter ss_rts_map_letter_default(void) {
    return *(const ss_rts_map_letter*)ss_rts_map_letter_descriptor()->initial;
}

// The set-up's one row for the scale of its map's heights. Without it, the map is flat.
typedef struct ss_rts_map_relief {
    // The height of the level 65,535, from 0 to 4,096.
    int64_t /* fixed */ metres;
} ss_rts_map_relief;

static inline const ss_type* ss_rts_map_relief_descriptor(void) {
    static const ss_rts_map_relief initial = {0};
    static const ss_field fields[] = {
        SS_FIELD(ss_rts_map_relief, metres, "fixed"),
    };
    static const ss_type type = {"rts.map_relief", SS_KEY_WITH_FIELDS, sizeof initial, fields, 1,
        &initial};
    return &type;
}

static inline ss_rts_map_relief ss_rts_map_relief_default(void) {
    return *(const ss_rts_map_relief*)ss_rts_map_relief_descriptor()->initial;
}

// The set-up's one row for its map, in cells of one metre. Without it, all ground is open.
typedef struct ss_rts_map_size {
    // The number of columns, from 1 to 4,096.
    uint32_t width;
    // The number of rows, from 1 to 4,096.
    uint32_t height;
} ss_rts_map_size;

static inline const ss_type* ss_rts_map_size_descriptor(void) {
    static const ss_rts_map_size initial = {0, 0};
    static const ss_field fields[] = {
        SS_FIELD(ss_rts_map_size, width, "u32"),
        SS_FIELD(ss_rts_map_size, height, "u32"),
    };
    static const ss_type type = {"rts.map_size", SS_KEY_WITH_FIELDS, sizeof initial, fields, 2,
        &initial};
    return &type;
}

static inline ss_rts_map_size ss_rts_map_size_default(void) {
    return *(const ss_rts_map_size*)ss_rts_map_size_descriptor()->initial;
}

// Gives a unit a movement class. Systems may change it, for a unit that lifts off or lands.
typedef struct ss_rts_mobility {
    // Its class.
    uint64_t /* the key of a row of `rts.movement` */ movement;
} ss_rts_mobility;

static inline const ss_type* ss_rts_mobility_descriptor(void) {
    static const ss_rts_mobility initial = {0};
    static const ss_field fields[] = {
        SS_FIELD(ss_rts_mobility, movement, "content(rts.movement)"),
    };
    static const ss_type type = {"rts.mobility", SS_KEY_WITH_FIELDS, sizeof initial, fields, 1,
        &initial};
    return &type;
}

static inline ss_rts_mobility ss_rts_mobility_default(void) {
    return *(const ss_rts_mobility*)ss_rts_mobility_descriptor()->initial;
}

// A change to one number of some units, which becomes
// `(type's + sum of add) * (1 + sum of increase) * each multiply`, and never less than 0.
// Read the lists of them freely, but change them only with `add_modifier` and
// `remove_modifiers`.
typedef struct ss_rts_modifier {
    // The game's name for its cause, such as the key of an upgrade's ID.
    uint64_t source;
    // It applies only to units of this type, or with none to all.
    uint64_t /* the key of a row of `units` */ unit_type;
    // In the number's own unit.
    int64_t /* fixed */ add;
    // 0.25 is a quarter more.
    int64_t /* fixed */ increase;
    // Applied last, by ascending source: the world's, the player's, then the unit's own.
    int64_t /* fixed */ multiply;
    // Which number.
    ss_rts_stat stat;
    // It ends early in this tick, or with 0 never.
    uint32_t end_tick;
} ss_rts_modifier;

static inline const ss_type* ss_rts_modifier_descriptor(void) {
    static const ss_rts_modifier initial = {0, 0, 0, 0, SS_FIXED_ONE, 0, 0};
    static const ss_field fields[] = {
        SS_FIELD(ss_rts_modifier, source, "u64"),
        SS_FIELD(ss_rts_modifier, unit_type, "content(units)"),
        SS_FIELD(ss_rts_modifier, add, "fixed"),
        SS_FIELD(ss_rts_modifier, increase, "fixed"),
        SS_FIELD(ss_rts_modifier, multiply, "fixed"),
        SS_FIELD(ss_rts_modifier, stat, "enum u32(speed=0, sight=1, range=2, cooldown=3, damage=4, health=5)"),
        SS_FIELD(ss_rts_modifier, end_tick, "u32"),
    };
    static const ss_type type = {"rts.modifier", SS_KEY_WITH_FIELDS, sizeof initial, fields, 7,
        &initial};
    return &type;
}

static inline ss_rts_modifier ss_rts_modifier_default(void) {
    return *(const ss_rts_modifier*)ss_rts_modifier_descriptor()->initial;
}

// Makes an entity with a transform part of the crowd. Systems may change any field.
typedef struct ss_rts_mover {
    // How it moved in the last tick, in metres a second.
    ss_vector2 velocity;
    // How it would move if it were alone. A move order sets it on every tick; a game can
    // steer a unit that has no order by setting it.
    ss_vector2 wanted_velocity;
    // In metres. Taken as 0.1 if less and 16 if more.
    int64_t /* fixed */ radius;
    // Never exceeded. In metres a second, and taken as 250 if more.
    int64_t /* fixed */ speed;
    // In radians a second. With 0 its rotation is left to the game.
    int64_t /* fixed */ turn_rate;
} ss_rts_mover;

static inline const ss_type* ss_rts_mover_descriptor(void) {
    static const ss_rts_mover initial = {{0, 0}, {0, 0}, 2147483648, 0, 42949672960};
    static const ss_field fields[] = {
        SS_FIELD(ss_rts_mover, velocity, "{x: fixed, y: fixed}"),
        SS_FIELD(ss_rts_mover, wanted_velocity, "{x: fixed, y: fixed}"),
        SS_FIELD(ss_rts_mover, radius, "fixed"),
        SS_FIELD(ss_rts_mover, speed, "fixed"),
        SS_FIELD(ss_rts_mover, turn_rate, "fixed"),
    };
    static const ss_type type = {"rts.mover", SS_KEY_WITH_FIELDS, sizeof initial, fields, 5,
        &initial};
    return &type;
}

static inline ss_rts_mover ss_rts_mover_default(void) {
    return *(const ss_rts_mover*)ss_rts_mover_descriptor()->initial;
}

// What an order asks for.
typedef uint32_t ss_rts_order_kind;
// Drop all orders. A queued one ends an order that would go on for ever.
#define SS_RTS_ORDER_KIND_STOP 0
// Go to `point`, ignoring enemies.
#define SS_RTS_ORDER_KIND_MOVE 1
// Go for `target` until it dies. If it slips out of sight, attack-move to where it was.
#define SS_RTS_ORDER_KIND_ATTACK 2
// Go to `point`, fighting enemies on the way.
#define SS_RTS_ORDER_KIND_ATTACK_MOVE 3
// Attack-move to `point` and back, for ever. A queued one adds a point to the round.
#define SS_RTS_ORDER_KIND_PATROL 4
// Stand without being pushed, and shoot at what is in range.
#define SS_RTS_ORDER_KIND_HOLD 5
// Stay by `target`, or else at `point`; go for enemies nearby, then return. An idle unit
// that goes for an enemy gives itself a task of this kind.
#define SS_RTS_ORDER_KIND_GUARD 6
// Keep within `distance` of `target`, without going for enemies.
#define SS_RTS_ORDER_KIND_FOLLOW 7
// Go until `target`, or else `point`, is within `distance`.
#define SS_RTS_ORDER_KIND_APPROACH 8
// Shoot at `point`.
#define SS_RTS_ORDER_KIND_ATTACK_GROUND 9
// Go to the transport or building `target`, and get in.
#define SS_RTS_ORDER_KIND_ENTER 10
// Go to `point`, and set all passengers down.
#define SS_RTS_ORDER_KIND_UNLOAD 11
// A passenger gets out. Any other unit sets its passengers down where it is.
#define SS_RTS_ORDER_KIND_LEAVE 12
// Cast `ability`, at `target` or `point` if it takes one.
#define SS_RTS_ORDER_KIND_CAST 13
// Do the game's own kind of order `custom`.
#define SS_RTS_ORDER_KIND_CUSTOM 14

// What becomes of a unit's earlier orders.
typedef uint32_t ss_rts_queueing;
// They are dropped.
#define SS_RTS_QUEUEING_REPLACE 0
// They come first.
#define SS_RTS_QUEUEING_APPEND 1
// They come afterwards, beginning again with the one that is interrupted.
#define SS_RTS_QUEUEING_PREPEND 2

// The command that calls `give_order` for its acting entities. If none of
// them takes it, it is rejected with a `Refusal` as its code.
typedef struct ss_rts_order {
    // Where to.
    ss_vector2 point;
    // What to attack, follow, guard, approach, enter or cast at.
    ss_entity target;
    // What to do.
    ss_rts_order_kind kind;
    // When.
    ss_rts_queueing queueing;
    // The direction that units face at `point`. With zero, a formation faces the way that it went.
    ss_vector2 facing;
    // The gap to keep when following, guarding or approaching, in metres.
    int64_t /* fixed */ distance;
    // How a group stands at `point`. With none, it forms a disc.
    uint64_t /* the key of a row of `rts.formations` */ formation;
    // What to cast.
    uint64_t /* the key of a row of `rts.abilities` */ ability;
    // Which of the game's own kinds it is.
    uint64_t /* the key of a row of `rts.custom_orders` */ custom;
} ss_rts_order;

static inline const ss_type* ss_rts_order_descriptor(void) {
    static const ss_rts_order initial = {{0, 0}, {0, 0}, 0, 0, {0, 0}, 0, 0, 0, 0};
    static const ss_field fields[] = {
        SS_FIELD(ss_rts_order, point, "{x: fixed, y: fixed}"),
        SS_FIELD(ss_rts_order, target, "handle"),
        SS_FIELD(ss_rts_order, kind, "enum u32(stop=0, move=1, attack=2, attack_move=3, patrol=4, hold=5, guard=6, follow=7, approach=8, attack_ground=9, enter=10, unload=11, leave=12, cast=13, custom=14)"),
        SS_FIELD(ss_rts_order, queueing, "enum u32(replace=0, append=1, prepend=2)"),
        SS_FIELD(ss_rts_order, facing, "{x: fixed, y: fixed}"),
        SS_FIELD(ss_rts_order, distance, "fixed"),
        SS_FIELD(ss_rts_order, formation, "content(rts.formations)"),
        SS_FIELD(ss_rts_order, ability, "content(rts.abilities)"),
        SS_FIELD(ss_rts_order, custom, "content(rts.custom_orders)"),
    };
    static const ss_type type = {"rts.order", SS_KEY_WITH_FIELDS, sizeof initial, fields, 9,
        &initial};
    return &type;
}

static inline ss_rts_order ss_rts_order_default(void) {
    return *(const ss_rts_order*)ss_rts_order_descriptor()->initial;
}

// Why an order is not taken. Its number is the code with which the command is rejected.
typedef uint64_t ss_rts_refusal;
// There is no reason; no event or rejection has this.
#define SS_RTS_REFUSAL_NONE 0
// The target is gone or out of sight, or is of no use for this order.
#define SS_RTS_REFUSAL_TARGET 1
// The unit cannot do this, as a tower cannot move; or the command names no live unit.
#define SS_RTS_REFUSAL_UNABLE 2
// The unit has 64 orders waiting.
#define SS_RTS_REFUSAL_QUEUE_FULL 3
// The game has no such kind of order, formation or ability.
#define SS_RTS_REFUSAL_KIND 4
// The transport is full, or its passengers have no ground to step on.
#define SS_RTS_REFUSAL_NO_ROOM 5
// The unit has too little energy.
#define SS_RTS_REFUSAL_ENERGY 6
// The ability has not cooled down.
#define SS_RTS_REFUSAL_COOLDOWN 7
// The unit cannot get near enough.
#define SS_RTS_REFUSAL_UNREACHABLE 8

// The event for a unit that has not taken an order, unless the whole command was rejected, or
// that has had to give one up. Its subject is the unit, and its audience the owner.
typedef struct ss_rts_order_refused {
    // What was asked for.
    ss_rts_order order;
    // Why not.
    ss_rts_refusal reason;
} ss_rts_order_refused;

static inline const ss_type* ss_rts_order_refused_descriptor(void) {
    static const ss_rts_order_refused initial = {{{0, 0}, {0, 0}, 0, 0, {0, 0}, 0, 0, 0, 0}, 0};
    static const ss_field fields[] = {
        SS_FIELD(ss_rts_order_refused, order, "{point: {x: fixed, y: fixed}, target: handle, kind: enum u32(stop=0, move=1, attack=2, attack_move=3, patrol=4, hold=5, guard=6, follow=7, approach=8, attack_ground=9, enter=10, unload=11, leave=12, cast=13, custom=14), queueing: enum u32(replace=0, append=1, prepend=2), facing: {x: fixed, y: fixed}, distance: fixed, formation: content(rts.formations), ability: content(rts.abilities), custom: content(rts.custom_orders)}"),
        SS_FIELD(ss_rts_order_refused, reason, "enum u64(none=0, target=1, unable=2, queue_full=3, kind=4, no_room=5, energy=6, cooldown=7, unreachable=8)"),
    };
    static const ss_type type = {"rts.order_refused", SS_KEY_WITH_FIELDS, sizeof initial, fields,
        2, &initial};
    return &type;
}

static inline ss_rts_order_refused ss_rts_order_refused_default(void) {
    return *(const ss_rts_order_refused*)ss_rts_order_refused_descriptor()->initial;
}

// The event for each acting entity of the command `Order`, whether or not it can obey, but
// not for `give_order`. Its subject is the entity. Only a game that
// declares it gets it.
typedef struct ss_rts_ordered {
    // What the player asked for.
    ss_rts_order order;
} ss_rts_ordered;

static inline const ss_type* ss_rts_ordered_descriptor(void) {
    static const ss_rts_ordered initial = {{{0, 0}, {0, 0}, 0, 0, {0, 0}, 0, 0, 0, 0}};
    static const ss_field fields[] = {
        SS_FIELD(ss_rts_ordered, order, "{point: {x: fixed, y: fixed}, target: handle, kind: enum u32(stop=0, move=1, attack=2, attack_move=3, patrol=4, hold=5, guard=6, follow=7, approach=8, attack_ground=9, enter=10, unload=11, leave=12, cast=13, custom=14), queueing: enum u32(replace=0, append=1, prepend=2), facing: {x: fixed, y: fixed}, distance: fixed, formation: content(rts.formations), ability: content(rts.abilities), custom: content(rts.custom_orders)}"),
    };
    static const ss_type type = {"rts.ordered", SS_KEY_WITH_FIELDS, sizeof initial, fields, 1,
        &initial};
    return &type;
}

static inline ss_rts_ordered ss_rts_ordered_default(void) {
    return *(const ss_rts_ordered*)ss_rts_ordered_descriptor()->initial;
}

// An element of a transport's list, in the order in which they got in.
typedef struct ss_rts_passenger {
    // Who.
    ss_entity unit;
} ss_rts_passenger;

static inline const ss_type* ss_rts_passenger_descriptor(void) {
    static const ss_rts_passenger initial = {{0, 0}};
    static const ss_field fields[] = {
        SS_FIELD(ss_rts_passenger, unit, "handle"),
    };
    static const ss_type type = {"rts.passenger", SS_KEY_WITH_FIELDS, sizeof initial, fields, 1,
        &initial};
    return &type;
}

static inline ss_rts_passenger ss_rts_passenger_default(void) {
    return *(const ss_rts_passenger*)ss_rts_passenger_descriptor()->initial;
}

// The event for a trigger's `message ... to`. Its subject is that player.
typedef struct ss_rts_private_message {
    // UTF-8, and then zeroes.
    uint8_t text[241];
} ss_rts_private_message;

static inline const ss_type* ss_rts_private_message_descriptor(void) {
    static const ss_rts_private_message initial = {{0}};
    static const ss_field fields[] = {
        SS_FIELD(ss_rts_private_message, text, "[u8; 241]"),
    };
    static const ss_type type = {"rts.private_message", SS_KEY_WITH_FIELDS, sizeof initial, fields,
        1, &initial};
    return &type;
}

static inline ss_rts_private_message ss_rts_private_message_default(void) {
    return *(const ss_rts_private_message*)ss_rts_private_message_descriptor()->initial;
}

// How far a game's own order has got.
typedef uint32_t ss_rts_progress;
// It goes on.
#define SS_RTS_PROGRESS_RUNNING 0
// It is finished.
#define SS_RTS_PROGRESS_DONE 1
// It cannot be finished.
#define SS_RTS_PROGRESS_FAILED 2
// Another order has taken its place, or its unit has died or changed hands.
#define SS_RTS_PROGRESS_INTERRUPTED 3

// Marks a shot in flight: an entity with a transform, which belongs to the shooter's owner.
typedef struct ss_rts_projectile {
    // The type of unit that fired it.
    uint64_t /* the key of a row of `units` */ unit_type;
    // Which of its weapons; 0 for the first.
    uint64_t weapon;
} ss_rts_projectile;

static inline const ss_type* ss_rts_projectile_descriptor(void) {
    static const ss_rts_projectile initial = {0, 0};
    static const ss_field fields[] = {
        SS_FIELD(ss_rts_projectile, unit_type, "content(units)"),
        SS_FIELD(ss_rts_projectile, weapon, "u64"),
    };
    static const ss_type type = {"rts.projectile", SS_KEY_WITH_FIELDS, sizeof initial, fields, 2,
        &initial};
    return &type;
}

static inline ss_rts_projectile ss_rts_projectile_default(void) {
    return *(const ss_rts_projectile*)ss_rts_projectile_descriptor()->initial;
}

// Marks a unit whose target has hurt it or a friend nearby. It keeps that target beyond its
// lookout.
typedef struct ss_rts_provoked {
    // The tick on which it forgets.
    uint32_t end_tick;
} ss_rts_provoked;

static inline const ss_type* ss_rts_provoked_descriptor(void) {
    static const ss_rts_provoked initial = {0};
    static const ss_field fields[] = {
        SS_FIELD(ss_rts_provoked, end_tick, "u32"),
    };
    static const ss_type type = {"rts.provoked", SS_KEY_WITH_FIELDS, sizeof initial, fields, 1,
        &initial};
    return &type;
}

static inline ss_rts_provoked ss_rts_provoked_default(void) {
    return *(const ss_rts_provoked*)ss_rts_provoked_descriptor()->initial;
}

// Lets an entity with a transform see for its owner's team. Systems may change it.
typedef struct ss_rts_sight {
    // In metres, rounded to whole cells of the fog and taken as 256 if more. With 0 it is
    // blind.
    int64_t /* fixed */ range;
} ss_rts_sight;

static inline const ss_type* ss_rts_sight_descriptor(void) {
    static const ss_rts_sight initial = {0};
    static const ss_field fields[] = {
        SS_FIELD(ss_rts_sight, range, "fixed"),
    };
    static const ss_type type = {"rts.sight", SS_KEY_WITH_FIELDS, sizeof initial, fields, 1,
        &initial};
    return &type;
}

static inline ss_rts_sight ss_rts_sight_default(void) {
    return *(const ss_rts_sight*)ss_rts_sight_descriptor()->initial;
}

// Makes an `Obstacle` hide what is behind it, as trees do.
static inline const ss_type* ss_rts_sight_blocker_descriptor(void) {
    static const ss_type type = SS_TAG_TYPE("rts.sight_blocker");
    return &type;
}

// A row of the set-up: units that stand on the free ground nearest `at` on tick 0.
typedef struct ss_rts_starting_units {
    // A point on the map.
    ss_vector2 at;
    // Their type.
    uint64_t /* the key of a row of `units` */ unit_type;
    // Becomes each one's `Unit::group`.
    uint64_t group;
    // How many.
    uint32_t count;
    // Their owner's number, or 0 for nobody.
    uint32_t player;
} ss_rts_starting_units;

static inline const ss_type* ss_rts_starting_units_descriptor(void) {
    static const ss_rts_starting_units initial = {{0, 0}, 0, 0, 1, 0};
    static const ss_field fields[] = {
        SS_FIELD(ss_rts_starting_units, at, "{x: fixed, y: fixed}"),
        SS_FIELD(ss_rts_starting_units, unit_type, "content(units)"),
        SS_FIELD(ss_rts_starting_units, group, "u64"),
        SS_FIELD(ss_rts_starting_units, count, "u32"),
        SS_FIELD(ss_rts_starting_units, player, "u32"),
    };
    static const ss_type type = {"rts.starting_units", SS_KEY_WITH_FIELDS, sizeof initial, fields,
        5, &initial};
    return &type;
}

static inline ss_rts_starting_units ss_rts_starting_units_default(void) {
    return *(const ss_rts_starting_units*)ss_rts_starting_units_descriptor()->initial;
}

// A unit that has this neither moves, shoots nor casts. Effects add and remove it.
typedef struct ss_rts_stunned {
    // It ends early in this tick.
    uint32_t end_tick;
} ss_rts_stunned;

static inline const ss_type* ss_rts_stunned_descriptor(void) {
    static const ss_rts_stunned initial = {0};
    static const ss_field fields[] = {
        SS_FIELD(ss_rts_stunned, end_tick, "u32"),
    };
    static const ss_type type = {"rts.stunned", SS_KEY_WITH_FIELDS, sizeof initial, fields, 1,
        &initial};
    return &type;
}

static inline ss_rts_stunned ss_rts_stunned_default(void) {
    return *(const ss_rts_stunned*)ss_rts_stunned_descriptor()->initial;
}

// A unit that an effect has spawned for a while.
typedef struct ss_rts_summoned {
    // It dies in this tick.
    uint32_t end_tick;
} ss_rts_summoned;

static inline const ss_type* ss_rts_summoned_descriptor(void) {
    static const ss_rts_summoned initial = {0};
    static const ss_field fields[] = {
        SS_FIELD(ss_rts_summoned, end_tick, "u32"),
    };
    static const ss_type type = {"rts.summoned", SS_KEY_WITH_FIELDS, sizeof initial, fields, 1,
        &initial};
    return &type;
}

static inline ss_rts_summoned ss_rts_summoned_default(void) {
    return *(const ss_rts_summoned*)ss_rts_summoned_descriptor()->initial;
}

// One unit's share of an order. The component is the one that it works on, and its list holds
// those that wait. An idle unit has none.
//
// Change them only with `give_order`.
typedef struct ss_rts_task {
    // Its own place.
    ss_vector2 place;
    // The middle of its group's places.
    ss_vector2 goal;
    // Its order's target.
    ss_entity target;
    // What it does.
    ss_rts_order_kind kind;
    // The library's own.
    uint16_t spread;
    // The library's own.
    uint16_t shares_field;
} ss_rts_task;

static inline const ss_type* ss_rts_task_descriptor(void) {
    static const ss_rts_task initial = {{0, 0}, {0, 0}, {0, 0}, 0, 0, 0};
    static const ss_field fields[] = {
        SS_FIELD(ss_rts_task, place, "{x: fixed, y: fixed}"),
        SS_FIELD(ss_rts_task, goal, "{x: fixed, y: fixed}"),
        SS_FIELD(ss_rts_task, target, "handle"),
        SS_FIELD(ss_rts_task, kind, "enum u32(stop=0, move=1, attack=2, attack_move=3, patrol=4, hold=5, guard=6, follow=7, approach=8, attack_ground=9, enter=10, unload=11, leave=12, cast=13, custom=14)"),
        SS_FIELD(ss_rts_task, spread, "u16"),
        SS_FIELD(ss_rts_task, shares_field, "u16"),
    };
    static const ss_type type = {"rts.task", SS_KEY_WITH_FIELDS, sizeof initial, fields, 6,
        &initial};
    return &type;
}

static inline ss_rts_task ss_rts_task_default(void) {
    return *(const ss_rts_task*)ss_rts_task_descriptor()->initial;
}

// The rest of a task whose order says more than a `Task` holds, such as an ability.
//
// The component belongs to the current task. The list's elements belong to the waiting tasks
// with the same positions; a task that needs none has a `stop` order there, or lies past its end.
typedef struct ss_rts_task_details {
    // The order. If it has a target, `point` is where the team last saw that.
    ss_rts_order order;
    // The tick on which it was given.
    uint32_t given_tick;
    // For how many ticks the unit has been casting.
    uint32_t cast_ticks;
    // The library's own.
    uint32_t reload;
    // The library's own.
    uint32_t misses;
} ss_rts_task_details;

static inline const ss_type* ss_rts_task_details_descriptor(void) {
    static const ss_rts_task_details initial = {{{0, 0}, {0, 0}, 0, 0, {0, 0}, 0, 0, 0, 0}, 0, 0,
        0, 0};
    static const ss_field fields[] = {
        SS_FIELD(ss_rts_task_details, order, "{point: {x: fixed, y: fixed}, target: handle, kind: enum u32(stop=0, move=1, attack=2, attack_move=3, patrol=4, hold=5, guard=6, follow=7, approach=8, attack_ground=9, enter=10, unload=11, leave=12, cast=13, custom=14), queueing: enum u32(replace=0, append=1, prepend=2), facing: {x: fixed, y: fixed}, distance: fixed, formation: content(rts.formations), ability: content(rts.abilities), custom: content(rts.custom_orders)}"),
        SS_FIELD(ss_rts_task_details, given_tick, "u32"),
        SS_FIELD(ss_rts_task_details, cast_ticks, "u32"),
        SS_FIELD(ss_rts_task_details, reload, "u32"),
        SS_FIELD(ss_rts_task_details, misses, "u32"),
    };
    static const ss_type type = {"rts.task_details", SS_KEY_WITH_FIELDS, sizeof initial, fields, 5,
        &initial};
    return &type;
}

static inline ss_rts_task_details ss_rts_task_details_default(void) {
    return *(const ss_rts_task_details*)ss_rts_task_details_descriptor()->initial;
}

// The world's event for a change to the kinds or the heights of some cells.
typedef struct ss_rts_terrain_changed {
    // All of it is on the map.
    ss_rts_map_area area;
} ss_rts_terrain_changed;

static inline const ss_type* ss_rts_terrain_changed_descriptor(void) {
    static const ss_rts_terrain_changed initial = {{0, 0, 1, 1}};
    static const ss_field fields[] = {
        SS_FIELD(ss_rts_terrain_changed, area, "{x: i32, y: i32, width: i32, height: i32}"),
    };
    static const ss_type type = {"rts.terrain_changed", SS_KEY_WITH_FIELDS, sizeof initial, fields,
        1, &initial};
    return &type;
}

static inline ss_rts_terrain_changed ss_rts_terrain_changed_default(void) {
    return *(const ss_rts_terrain_changed*)ss_rts_terrain_changed_descriptor()->initial;
}

// Marks a unit whose target is within its weapon's minimum range.
static inline const ss_type* ss_rts_too_close_descriptor(void) {
    static const ss_type type = SS_TAG_TYPE("rts.too_close");
    return &type;
}

// The event for a trigger's `message`.
typedef struct ss_rts_trigger_message {
    // UTF-8, and then zeroes.
    uint8_t text[241];
} ss_rts_trigger_message;

static inline const ss_type* ss_rts_trigger_message_descriptor(void) {
    static const ss_rts_trigger_message initial = {{0}};
    static const ss_field fields[] = {
        SS_FIELD(ss_rts_trigger_message, text, "[u8; 241]"),
    };
    static const ss_type type = {"rts.trigger_message", SS_KEY_WITH_FIELDS, sizeof initial, fields,
        1, &initial};
    return &type;
}

static inline ss_rts_trigger_message ss_rts_trigger_message_default(void) {
    return *(const ss_rts_trigger_message*)ss_rts_trigger_message_descriptor()->initial;
}

// Where the turrets of a unit's `ExtraWeapons` point, for all who see it. It is absent until
// one has turned.
typedef struct ss_rts_turret_angles {
    // In radians from the way that the unit faces.
    int64_t /* fixed */ angles[3];
} ss_rts_turret_angles;

static inline const ss_type* ss_rts_turret_angles_descriptor(void) {
    static const ss_rts_turret_angles initial = {{0}};
    static const ss_field fields[] = {
        SS_FIELD(ss_rts_turret_angles, angles, "[fixed; 3]"),
    };
    static const ss_type type = {"rts.turret_angles", SS_KEY_WITH_FIELDS, sizeof initial, fields,
        1, &initial};
    return &type;
}

static inline ss_rts_turret_angles ss_rts_turret_angles_default(void) {
    return *(const ss_rts_turret_angles*)ss_rts_turret_angles_descriptor()->initial;
}

// Marks an entity that was spawned from a unit type.
typedef struct ss_rts_unit {
    // Its type.
    uint64_t /* the key of a row of `units` */ unit_type;
    // The key of its group's name, or 0. It is for scenarios and games to pick units by.
    uint64_t group;
} ss_rts_unit;

static inline const ss_type* ss_rts_unit_descriptor(void) {
    static const ss_rts_unit initial = {0, 0};
    static const ss_field fields[] = {
        SS_FIELD(ss_rts_unit, unit_type, "content(units)"),
        SS_FIELD(ss_rts_unit, group, "u64"),
    };
    static const ss_type type = {"rts.unit", SS_KEY_WITH_FIELDS, sizeof initial, fields, 2,
        &initial};
    return &type;
}

static inline ss_rts_unit ss_rts_unit_default(void) {
    return *(const ss_rts_unit*)ss_rts_unit_descriptor()->initial;
}

// A singleton that everyone is shown: how the first `victory` action ended the match.
//
// A game's own systems may set it too. Without triggers, the game declares it itself.
typedef struct ss_rts_victory {
    // The tick on which the match was decided.
    uint32_t tick;
    // A bit for each winner, the lowest for player 1. None is set after a draw.
    uint16_t players;
    // Whether the match has been decided.
    bool is_decided;
    // Zero.
    uint8_t reserved;
} ss_rts_victory;

static inline const ss_type* ss_rts_victory_descriptor(void) {
    static const ss_rts_victory initial = {0, 0, false, 0};
    static const ss_field fields[] = {
        SS_FIELD(ss_rts_victory, tick, "u32"),
        SS_FIELD(ss_rts_victory, players, "u16"),
        SS_FIELD(ss_rts_victory, is_decided, "bool"),
        SS_FIELD(ss_rts_victory, reserved, "u8"),
    };
    static const ss_type type = {"rts.victory", SS_KEY_WITH_FIELDS, sizeof initial, fields, 4,
        &initial};
    return &type;
}

static inline ss_rts_victory ss_rts_victory_default(void) {
    return *(const ss_rts_victory*)ss_rts_victory_descriptor()->initial;
}

// The event for a weapon that begins to wind up, for the engine to start its animation. Its
// subject is the unit.
typedef struct ss_rts_winding_up {
    // Which of the unit's weapons; 0 for the first.
    uint32_t weapon;
    // How many ticks later it shoots, unless it is interrupted.
    uint32_t ticks;
} ss_rts_winding_up;

static inline const ss_type* ss_rts_winding_up_descriptor(void) {
    static const ss_rts_winding_up initial = {0, 0};
    static const ss_field fields[] = {
        SS_FIELD(ss_rts_winding_up, weapon, "u32"),
        SS_FIELD(ss_rts_winding_up, ticks, "u32"),
    };
    static const ss_type type = {"rts.winding_up", SS_KEY_WITH_FIELDS, sizeof initial, fields, 2,
        &initial};
    return &type;
}

static inline ss_rts_winding_up ss_rts_winding_up_default(void) {
    return *(const ss_rts_winding_up*)ss_rts_winding_up_descriptor()->initial;
}

#endif
