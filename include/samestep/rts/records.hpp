// The records of `rts`. Generated from modules/: change them there, then run
// SAMESTEP_BLESS=1 cargo test --workspace --test header
// clang-format off
#pragma once

#include "../reflect.hpp"

namespace ss::rts {

/// Which of the enemies in range a weapon picks, among those of the highest priority.
enum class Preference : std::uint32_t {
    /// The one whose edge is nearest.
    nearest = 0,
    /// The one with the fewest health points.
    weakest = 1,
    /// The one with the most health points.
    strongest = 2,
    /// The one whose armour lets most of its damage through.
    vulnerable = 3,
};
SAMESTEP_ENUM(Preference, nearest, weakest, strongest, vulnerable);

/// A row of the content table `rts.armour`.
struct ArmourKind {
    /// Health points that are taken off each blow, though 1 always gets through.
    Fixed reduction = 0;
};
SAMESTEP_TABLE(ArmourKind, "rts.armour", reduction);

/// How well one kind of damage does against one armour.
struct Matchup {
    /// None leaves the entry unused.
    Ref<ArmourKind> armour = {};
    /// What the damage is multiplied by. With 0 that armour is immune, and is not shot at.
    Fixed factor = 1;
};
SAMESTEP_STRUCT(Matchup, armour, factor);

/// Whether a weapon can hit what is on the ground or the water, and what flies.
enum class Hits : std::uint32_t {
    /// Both, except that a unit on the ground needs a range of 2 m to hit aircraft.
    by_range = 0,
    /// No aircraft.
    ground = 1,
    /// Only aircraft.
    air = 2,
    /// Both, whatever its range.
    both = 3,
};
SAMESTEP_ENUM(Hits, by_range, ground, air, both);

/// A row of the content table `rts.damage_kinds`: what a shot hurts, and how much.
struct DamageKind {
    /// Any other armour takes the damage as it is.
    std::array<Matchup, 16> against = {{{{}, 1}, {{}, 1}, {{}, 1}, {{}, 1}, {{}, 1}, {{}, 1}, {{},
        1}, {{}, 1}, {{}, 1}, {{}, 1}, {{}, 1}, {{}, 1}, {{}, 1}, {{}, 1}, {{}, 1}, {{}, 1}}};
    /// The share of the damage at the rim of a splash, from 0 to 1. It falls evenly to that.
    Fixed splash_edge = 1;
    /// Whether its weapons hit aircraft.
    Hits hits = Hits::by_range;
    /// Whether its weapons leave a target alone that their team's shots are about to kill.
    bool avoids_overkill = false;
    /// Whether it ignores `ArmourKind::reduction`.
    bool pierces = false;
    /// Unused.
    std::array<std::uint8_t, 2> spare = {};
};
SAMESTEP_TABLE(DamageKind, "rts.damage_kinds", against, splash_edge, hits, avoids_overkill,
    pierces, spare);

/// Part of a unit type, and a component of its units that systems may change.
struct Weapon {
    /// In metres from its edge to the target's, up to 256.
    Fixed range = 0;
    /// Health points for each hit.
    Fixed damage = 0;
    /// Seconds from one shot to the next. It fires at most once a tick.
    Fixed cooldown = 1;
    /// The chance that a shot is true, from 0 to 1.
    Fixed accuracy = 1;
    /// In metres a second. With 0 a shot lands at once.
    Fixed projectile_speed = 0;
    /// Everything within so many metres of where a shot lands takes damage.
    Fixed splash = 0;
    /// A true shot lands within so many metres of where the target stood. With 0 it follows
    /// the target.
    Fixed scatter = 0;
    /// How far its unit goes for enemies, in metres. In a unit type, 0 stands for its sight or
    /// 4 m more than its range, whichever is more.
    Fixed lookout = 0;
    /// It hits only what has one of these classes.
    std::uint32_t target_classes = 0xffffffff;
    /// How it chooses a target.
    Preference prefers = Preference::nearest;
    /// It cannot shoot at a target whose edge is nearer to its own, in metres.
    Fixed minimum_range = 0;
    /// Seconds from the start of an attack to the shot. They count toward the cooldown.
    Fixed wind_up = 0;
    /// What its shots hurt, and how much; or none, for the defaults of that table.
    Ref<DamageKind> damage_kind = {};
};
SAMESTEP_COMPONENT(Weapon, "rts.weapon", range, damage, cooldown, accuracy, projectile_speed,
    splash, scatter, lookout, target_classes, prefers, minimum_range, wind_up, damage_kind);

/// What covers one cell. A game's own kind counts as the one that it is like.
enum class Terrain : std::uint8_t {
    /// Open ground.
    ground = 0,
    /// Walkable at the same speed as ground, unless a movement class says otherwise.
    swamp = 1,
    /// Blocks walking but not sight.
    water = 2,
    /// Blocks walking and sight.
    trees = 3,
    /// Blocks walking and sight. Everything outside the map is wall.
    wall = 4,
};
SAMESTEP_ENUM(Terrain, ground, swamp, water, trees, wall);

/// A row of the content table `rts.terrain`, which begins with the rows `ground`, `swamp`,
/// `water`, `trees` and `wall`.
struct TerrainKind {
    /// Stands for it in maps and saves. Without one, it is the first letter of the row's name.
    std::array<std::uint8_t, 1> letter = {};
    /// Stands for it in a PNG map, and is its colour in the viewer. It is text, as in `#808080`.
    std::array<std::uint8_t, 7> color = {};
    /// What it is to sight, and to units without a movement class.
    Terrain like = Terrain::ground;
};
SAMESTEP_TABLE(TerrainKind, "rts.terrain", letter, color, like);

/// How fast a movement class is on one kind of terrain.
struct TerrainSpeed {
    /// The kind; none in an unused place.
    Ref<TerrainKind> terrain = {};
    /// Multiplies a unit's speed. It is at most 16, and with 0 the kind is impassable.
    Fixed factor = 0;
};
SAMESTEP_STRUCT(TerrainSpeed, terrain, factor);

/// A row of the content table `rts.movement`.
struct MovementClass {
    /// Kinds that are left out are impassable. With none at all, it walks where a unit without
    /// a class does.
    std::array<TerrainSpeed, 32> speeds = {{{{}, 0}, {{}, 0}, {{}, 0}, {{}, 0}, {{}, 0}, {{}, 0},
        {{}, 0}, {{}, 0}, {{}, 0}, {{}, 0}, {{}, 0}, {{}, 0}, {{}, 0}, {{}, 0}, {{}, 0}, {{}, 0},
        {{}, 0}, {{}, 0}, {{}, 0}, {{}, 0}, {{}, 0}, {{}, 0}, {{}, 0}, {{}, 0}, {{}, 0}, {{}, 0},
        {{}, 0}, {{}, 0}, {{}, 0}, {{}, 0}, {{}, 0}, {{}, 0}}};
    /// The steepest ground that it can stand on, as rise over run. 1,000 is any.
    Fixed max_slope = 1000;
    /// On a slope, its speed is divided by 1 + `slope_drag` * the slope.
    Fixed slope_drag = 0;
    /// With more than 0 it flies, so many metres above the ground, and terrain means nothing
    /// to it.
    Fixed altitude = 0;
    /// In metres a second in each second. With 0 it starts and stops at once.
    Fixed acceleration = 0;
    /// Of its tightest turn, in metres. With 0 it turns on the spot.
    Fixed turning_radius = 0;
    /// Whether it passes through other units, as workers do at a mine.
    bool ignores_units = false;
    /// Whether its rotation leans with the ground.
    bool tilts = false;
    /// Unused.
    std::array<std::uint8_t, 6> spare = {};
};
SAMESTEP_TABLE(MovementClass, "rts.movement", speeds, max_slope, slope_drag, altitude,
    acceleration, turning_radius, ignores_units, tilts, spare);

/// How a weapon is mounted: part of a unit type, and a component of the units that have one.
struct Turret {
    /// In radians a second. The weapon shoots only where its turret points, or with 0 any way.
    Fixed turn_rate = 0;
    /// Where it points, in radians from the way that its unit faces.
    Fixed angle = 0;
    /// Whether it shoots at what is in range while its unit follows a move order.
    bool fires_on_move = false;
    /// Unused.
    std::array<std::uint8_t, 7> spare = {};
};
SAMESTEP_COMPONENT(Turret, "rts.turret", turn_rate, angle, fires_on_move, spare);

/// A weapon of a unit type besides its first.
struct ExtraWeapon {
    /// With no damage it is absent.
    Weapon weapon = {};
    /// How it is mounted.
    Turret turret = {};
};
SAMESTEP_STRUCT(ExtraWeapon, weapon, turret);

/// What a unit pays for abilities with. It is part of a unit type, and a component of its units.
struct Energy {
    /// What it has. In a unit type, what a new unit has, up to the maximum.
    Fixed points = 1000000000;
    /// With 0 a unit has no energy.
    Fixed maximum = 0;
    /// Points gained in a second.
    Fixed regeneration = 0;
};
SAMESTEP_COMPONENT(Energy, "rts.energy", points, maximum, regeneration);

/// Part of a unit type: whom it carries, and how it is carried.
struct Transport {
    /// The room that it has for passengers. With 0 it takes none.
    std::uint32_t capacity = 0;
    /// It takes only passengers with one of these classes.
    std::uint32_t passenger_classes = 0xffffffff;
    /// The room that it takes as a passenger. With 0 it cannot be one.
    std::uint32_t bulk = 1;
    /// Whether its passengers get out when it is destroyed. Otherwise they die with it.
    bool spills = false;
    /// Unused.
    std::array<std::uint8_t, 3> spare = {};
};
SAMESTEP_COMPONENT(Transport, "rts.transport", capacity, passenger_classes, bulk, spills, spare);

struct Ability;

/// A row of the content table `units`.
struct UnitType {
    /// In metres, from 0.1 to 16.
    Fixed radius = Fixed(1) / 2;
    /// In metres a second, up to 250. With 0 it never moves, not even when pushed.
    Fixed speed = 0;
    /// How fast it turns to face where it goes, in radians a second.
    Fixed turn_rate = 10;
    /// How far it sees, in metres.
    Fixed sight = 0;
    /// With 0 it is neither targeted nor hurt.
    Fixed health = 0;
    /// With no damage it has none.
    Weapon weapon = {};
    /// Becomes `Hitbox::classes`.
    std::uint32_t classes = 1;
    /// Becomes `Hitbox::priority`.
    std::int32_t priority = 0;
    /// Where it can go, and how fast. With none it walks on ground and swamp, on any slope.
    Ref<MovementClass> movement = {};
    /// How far it reveals cloaked units, in metres.
    Fixed detects = 0;
    /// The columns and rows of cells that it blocks, centred on it; up to 256 of each. It then
    /// can have no speed.
    std::array<std::uint16_t, 2> footprint = {};
    /// Whether its owner's team may pass through its footprint.
    bool gate = false;
    /// Whether its footprint hides what is behind it.
    bool blocks_sight = false;
    /// Whether enemies see it only where they detect.
    bool cloaked = false;
    /// Unused.
    std::uint8_t spare = 0;
    /// Its row of the table `rts.armour`, which changes the damage that it takes; or none.
    Ref<ArmourKind> armour = {};
    /// How its `weapon` is mounted.
    Turret turret = {};
    /// Weapons besides `weapon`, each with a target of its own.
    std::array<ExtraWeapon, 3> extra_weapons = {{{{0, 0, 1, 1, 0, 0, 0, 0, 0xffffffff,
        Preference::nearest, 0, 0, {}}, {0, 0, false, {}}}, {{0, 0, 1, 1, 0, 0, 0, 0, 0xffffffff,
        Preference::nearest, 0, 0, {}}, {0, 0, false, {}}}, {{0, 0, 1, 1, 0, 0, 0, 0, 0xffffffff,
        Preference::nearest, 0, 0, {}}, {0, 0, false, {}}}}};
    /// What it can be ordered to cast.
    std::array<Ref<Ability>, 8> abilities = {};
    /// What it pays for them with.
    Energy energy = {};
    /// Whom it carries, and how it is carried.
    Transport transport = {};
};
SAMESTEP_TABLE(UnitType, "units", radius, speed, turn_rate, sight, health, weapon, classes,
    priority, movement, detects, footprint, gate, blocks_sight, cloaked, spare, armour, turret,
    extra_weapons, abilities, energy, transport);

/// A number that modifiers can change.
enum class Stat : std::uint32_t {
    /// `Mover::speed`.
    speed = 0,
    /// `Sight::range`.
    sight = 1,
    /// `Weapon::range`.
    range = 2,
    /// `Weapon::cooldown`.
    cooldown = 3,
    /// `Weapon::damage`.
    damage = 4,
    /// `Health::maximum`. The points keep their share of it.
    health = 5,
};
SAMESTEP_ENUM(Stat, speed, sight, range, cooldown, damage, health);

/// Whom an effect acts on.
enum class Affects : std::uint32_t {
    /// The target, or everyone within its radius.
    all = 0,
    /// Those of them who belong to another team.
    enemies = 1,
    /// Those of them who belong to the caster's team.
    allies = 2,
    /// Only the caster, wherever the target is.
    caster = 3,
};
SAMESTEP_ENUM(Affects, all, enemies, allies, caster);

/// A row of the content table `rts.effects`: what happens to a unit, or around a point.
struct Effect {
    /// It acts on every unit whose edge is within so many metres. With 0, only on the target.
    Fixed radius = 0;
    /// Health points that each loses.
    Fixed damage = 0;
    /// Health points that each gains.
    Fixed healing = 0;
    /// Seconds for which each neither moves, shoots nor casts.
    Fixed stun = 0;
    /// Metres that each is thrown away from the middle of the area, or else from the caster.
    Fixed knock_back = 0;
    /// Seconds for which its modifier and the units that it spawns last. With 0, for ever.
    Fixed duration = 0;
    /// Becomes `Modifier::add`.
    Fixed add = 0;
    /// Becomes `Modifier::increase`.
    Fixed increase = 0;
    /// Becomes `Modifier::multiply`.
    Fixed multiply = 1;
    /// The type of the units that it spawns for the caster's owner, if any.
    Ref<UnitType> spawn = {};
    /// The kind of its damage, which armour may resist.
    Ref<DamageKind> damage_kind = {};
    /// How many it spawns.
    std::uint32_t count = 1;
    /// The number that `add`, `increase` and `multiply` change.
    Stat stat = Stat::speed;
    /// Whom it acts on.
    Affects affects = Affects::all;
    /// It acts only on what has one of these classes.
    std::uint32_t target_classes = 0xffffffff;
};
SAMESTEP_TABLE(Effect, "rts.effects", radius, damage, healing, stun, knock_back, duration, add,
    increase, multiply, spawn, damage_kind, count, stat, affects, target_classes);

/// What an ability is cast at.
enum class AbilityTarget : std::uint32_t {
    /// Nothing: it is cast where the caster stands.
    none = 0,
    /// A point on the ground.
    point = 1,
    /// Any unit that the caster's team sees.
    unit = 2,
    /// A unit of another team.
    enemy = 3,
    /// A unit of the caster's team, or the caster.
    ally = 4,
};
SAMESTEP_ENUM(AbilityTarget, none, point, unit, enemy, ally);

/// A row of the content table `rts.abilities`: something that a unit can be ordered to cast.
struct Ability {
    /// The largest gap between the caster's edge and its target, in metres.
    Fixed range = 0;
    /// Seconds for which the caster stands still before the effects happen.
    Fixed cast_time = 0;
    /// Seconds from the effects until the caster can begin it again.
    Fixed cooldown = 0;
    /// The energy that it takes.
    Fixed cost = 0;
    /// What happens, in this order.
    std::array<Ref<Effect>, 4> effects = {};
    /// What it is cast at.
    AbilityTarget target = AbilityTarget::none;
    /// A unit that it is cast at must have one of these classes.
    std::uint32_t target_classes = 0xffffffff;
};
SAMESTEP_TABLE(Ability, "rts.abilities", range, cast_time, cooldown, cost, effects, target,
    target_classes);

/// Marks a unit that is inside another. It has no transform until it gets out.
struct Aboard {
    /// Where its transport is.
    Vector2 position = {};
    /// Its transport.
    Entity transport = {};
    /// The library's own.
    Vector scale = {};
    /// The library's own.
    bool spills = false;
    /// The library's own.
    std::array<std::uint8_t, 7> spare = {};
};
SAMESTEP_COMPONENT(Aboard, "rts.aboard", position, transport, scale, spills, spare);

/// The event for a unit that an effect has acted on or spawned. Its subject is that unit.
struct Affected {
    /// Which.
    Ref<Effect> effect = {};
    /// Who caused it, if anyone.
    Entity caster = {};
};
SAMESTEP_EVENT(Affected, "rts.affected", effect, caster);

/// What a unit does about enemies of its own accord.
enum class Stance : std::uint32_t {
    /// It shoots, goes for enemies within its lookout, and answers fire and calls for help.
    aggressive = 0,
    /// It shoots at what is in range.
    defensive = 1,
    /// It shoots only at what it is ordered to attack.
    hold_fire = 2,
};
SAMESTEP_ENUM(Stance, aggressive, defensive, hold_fire);

/// What a unit's order leaves it free to do.
enum class Duty : std::uint32_t {
    /// Whatever its stance says.
    free = 0,
    /// It does not look beyond its range.
    stand = 1,
    /// It shoots only with weapons that fire on the move.
    travel = 2,
    /// It shoots at its target or not at all, even if that is no enemy.
    focus = 3,
    /// It shoots at its `GroundTarget`.
    bombard = 4,
};
SAMESTEP_ENUM(Duty, free, stand, travel, focus, bombard);

/// Makes an entity with a transform and a `Weapon` use it.
struct Aim {
    /// What it shoots at or goes for; null for nothing.
    Entity target = {};
    /// From it to its target, or to the nearest point of a building.
    Vector2 offset = {};
    /// How many metres too far away its target is; 0 or less when in range.
    Fixed shortfall = 0;
    /// Ticks until it can shoot.
    Fixed reload = 0;
    /// The game's to set.
    Stance stance = Stance::aggressive;
    /// Set by orders, or by a game that has its own.
    Duty duty = Duty::free;
};
SAMESTEP_COMPONENT(Aim, "rts.aim", target, offset, shortfall, reload, stance, duty);

/// How a unit is getting on with an `approach`.
enum class Approach : std::uint32_t {
    /// It is on its way, or waits for others to leave it a place.
    under_way = 0,
    /// It is near enough, and stands still.
    there = 1,
    /// The ground lets it no nearer, or the target is not where it was. A further call tries again.
    blocked = 2,
};

/// Gives an entity with `Health` an armour. Systems may change it.
struct Armoured {
    /// Its row of the table `rts.armour`.
    Ref<ArmourKind> armour = {};
};
SAMESTEP_COMPONENT(Armoured, "rts.armoured", armour);

/// The event for a unit that has reached its place in a move, an attack-move or a patrol, or the
/// end of an approach. Its subject is the unit.
struct Arrived {
    /// The order's point, or the nearest one that could be reached.
    Vector2 goal = {};
};
SAMESTEP_EVENT(Arrived, "rts.arrived", goal);

/// Keeps a unit where it is: it neither walks nor is pushed. Orders add and remove it as a unit
/// holds its position.
struct Braced {};
SAMESTEP_COMPONENT(Braced, "rts.braced");

/// The event for an ability whose effects happen in this tick. Its subject is the caster.
struct Cast {
    /// The point that it was cast at, or else where the caster stands.
    Vector2 point = {};
    /// Which.
    Ref<Ability> ability = {};
    /// The unit that it was cast at, if any.
    Entity target = {};
};
SAMESTEP_EVENT(Cast, "rts.cast", point, ability, target);

/// Hides an entity from every other team that has no `Detector` near it. Systems may add and
/// remove it.
struct Cloaked {};
SAMESTEP_COMPONENT(Cloaked, "rts.cloaked");

/// An element of a unit's list, for each ability with a cooldown that it has cast.
struct Cooldown {
    /// Which.
    Ref<Ability> ability = {};
    /// The tick on which it was cast.
    std::uint32_t start_tick = 0;
    /// The first tick on which it can be begun again.
    std::uint32_t end_tick = 0;
};
SAMESTEP_LIST(Cooldown, "rts.cooldown", ability, start_tick, end_tick);

/// A row of the content table `rts.custom_orders`, which `add_order_kind` makes.
struct CustomOrder {
    /// What the unit's weapons do meanwhile.
    Duty duty = Duty::travel;
};
SAMESTEP_TABLE(CustomOrder, "rts.custom_orders", duty);

/// One blow. The world's list of them is the tick's damage, which serial systems may add to or
/// change until `rts.combat.resolve` applies it. Weapons add theirs in `rts.combat.fire`. A
/// parallel system sends one as a message.
struct Damage {
    /// Who takes it. A message's own target replaces it.
    Entity target = {};
    /// Who dealt it, who may be dead by now.
    Entity source = {};
    /// The source's type when it struck.
    Ref<UnitType> source_type = {};
    /// Health points; negative to heal.
    Fixed amount = 0;
    /// The number of the source's owner when it struck.
    std::uint32_t source_owner = 0;
    /// 0 for weapons. Other values are the game's.
    std::uint32_t kind = 0;
    /// How it does against armour, which `rts.combat.resolve` applies; or none.
    Ref<DamageKind> damage_kind = {};
};
SAMESTEP_LIST(Damage, "rts.damage", target, source, source_type, amount, source_owner, kind,
    damage_kind);

/// The event for an entity that has been hurt or healed. Its subject is that entity.
struct Damaged {
    /// The sum of the tick's blows, after armour.
    Fixed amount = 0;
    /// Who dealt the largest.
    Entity source = {};
};
SAMESTEP_EVENT(Damaged, "rts.damaged", amount, source);

/// What a parallel system looks up to call `destination`.
/// It only names the module's private state, and cannot be read or added.
struct Destination {};
SAMESTEP_COMPONENT(Destination, "rts.journey");

/// On a cloaked entity that some team detects. No player is shown it.
struct Detected {
    /// Who detects it: bit 0 for player 1, and so on.
    std::uint16_t players = 0;
};
SAMESTEP_COMPONENT(Detected, "rts.detected", players);

/// Lets its owner's team see the cloaked entities around it, where the fog shows them.
struct Detector {
    /// In metres from centre to centre, and taken as 256 if more.
    Fixed range = 0;
};
SAMESTEP_COMPONENT(Detector, "rts.detector", range);

/// The event for a death. Its subject is the entity, which stays readable until the tick ends.
struct Died {
    /// Where it stood.
    Vector2 at = {};
    /// Its type, if it is a unit.
    Ref<UnitType> unit_type = {};
    /// Who dealt the largest blow of the tick; null if none did.
    Entity killer = {};
    /// Its owner's number.
    std::uint32_t owner = 0;
    /// The number of the killer's owner.
    std::uint32_t killer_owner = 0;
};
SAMESTEP_EVENT(Died, "rts.died", at, unit_type, killer, owner, killer_owner);

/// An attack that has begun: a component of a unit while its first weapon winds up.
struct WindUp {
    /// What it will strike; null for the ground.
    Entity target = {};
    /// The tick of the shot, or 0 for no attack.
    std::uint64_t end_tick = 0;
};
SAMESTEP_COMPONENT(WindUp, "rts.wind_up", target, end_tick);

/// One of a unit's weapons besides its first, and what that is doing.
struct Mount {
    /// With no `target_classes` it is absent.
    Weapon weapon = {0, 0, 1, 1, 0, 0, 0, 0, 0, Preference::nearest, 0, 0, {}};
    /// How it is mounted.
    Turret turret = {};
    /// Its stance and duty follow from the unit's.
    Aim aim = {};
    /// Its attack, if one has begun.
    WindUp wind_up = {};
};
SAMESTEP_STRUCT(Mount, weapon, turret, aim, wind_up);

/// A unit's further weapons, which systems may change. Its `Aim` shows the target that it goes
/// for: that of the first of its weapons that has one.
struct ExtraWeapons {
    /// Weapons 1 to 3.
    std::array<Mount, 3> mounts = {{{{0, 0, 1, 1, 0, 0, 0, 0, 0, Preference::nearest, 0, 0, {}},
        {0, 0, false, {}}, {{}, {0, 0}, 0, 0, Stance::aggressive, Duty::free}, {{}, 0}}, {{0, 0, 1,
        1, 0, 0, 0, 0, 0, Preference::nearest, 0, 0, {}}, {0, 0, false, {}}, {{}, {0, 0}, 0, 0,
        Stance::aggressive, Duty::free}, {{}, 0}}, {{0, 0, 1, 1, 0, 0, 0, 0, 0,
        Preference::nearest, 0, 0, {}}, {0, 0, false, {}}, {{}, {0, 0}, 0, 0, Stance::aggressive,
        Duty::free}, {{}, 0}}}};
    /// The target of weapon 0, which is the unit's `Weapon`.
    Entity first_target = {};
};
SAMESTEP_COMPONENT(ExtraWeapons, "rts.extra_weapons", mounts, first_target);

/// The event for a shot. Its subject is the shooter. It does not say where the target is, since
/// whoever sees the shooter gets it.
struct Fired {
    /// What it was aimed at; null for the ground.
    Entity target = {};
    /// Where the shooter stood.
    Vector2 from = {};
    /// Toward the target, one metre long.
    Vector2 direction = {};
    /// The shooter's height, in metres.
    Fixed height = 0;
    /// Which of the shooter's weapons; 0 for the first.
    std::uint64_t weapon = 0;
};
SAMESTEP_EVENT(Fired, "rts.fired", target, from, direction, height, weapon);

/// What a player knows of one cell. The values suit a texture of one channel.
enum class Fog : std::uint8_t {
    /// Never seen.
    unexplored = 0,
    /// Seen before, but not now.
    explored = 128,
    /// Seen now.
    visible = 255,
};

/// Where the fog's cells lie. All is zero while the match has no fog.
struct FogGrid {
    /// The lowest corner of the first cell.
    Vector2 origin = {};
    /// The side of a cell, in metres.
    Fixed cell_size = 0;
    /// The number of columns.
    std::uint32_t width = 0;
    /// The number of rows.
    std::uint32_t height = 0;
};
SAMESTEP_SINGLETON(FogGrid, "rts.fog_grid", origin, cell_size, width, height);

/// The world's list of these holds the fog. It has no use outside this module.
struct FogWord {
    /// The library's own.
    std::uint32_t cells = 0;
};
SAMESTEP_LIST(FogWord, "rts.fog", cells);

/// Keeps an entity's `Obstacle` centred on it when it is moved. A unit whose type has a
/// footprint has one.
struct Footprint {};
SAMESTEP_COMPONENT(Footprint, "rts.footprint");

/// A row of the content table `rts.formations`: ranks, one behind another, with the shortest
/// ranges in front and the unarmed last.
struct Formation {
    /// About how many times as wide as deep it is, unless it has a `width`.
    Fixed ratio = 1;
    /// Metres between the edges of neighbours.
    Fixed gap = 1;
    /// How many stand in the first rank, or 0 to go by `ratio`.
    std::uint32_t width = 0;
    /// With a `width`, how many more stand in each further rank.
    std::uint16_t widening = 0;
    /// Whether the group marches in its ranks, at the speed of its slowest unit.
    bool keeps_together = true;
    /// Unused.
    std::uint8_t spare = 0;

    /// A wide front of few ranks.
    static constexpr Ref<Formation> line() { return Ref<Formation>("line"); }
    /// About as deep as it is wide.
    static constexpr Ref<Formation> box() { return Ref<Formation>("box"); }
    /// A narrow front of many ranks.
    static constexpr Ref<Formation> column() { return Ref<Formation>("column"); }
};
SAMESTEP_TABLE(Formation, "rts.formations", ratio, gap, width, widening, keeps_together, spare);

/// Lets the team of an `Obstacle`'s owner pass through it.
struct Gate {};
SAMESTEP_COMPONENT(Gate, "rts.gate");

/// Where a unit shoots while its duty is `Duty::BOMBARD`.
struct GroundTarget {
    /// A point on the ground.
    Vector2 point = {};
};
SAMESTEP_COMPONENT(GroundTarget, "rts.ground_target", point);

/// Lets an entity be hurt. It dies when it has no points left.
struct Health {
    /// What it has left.
    Fixed points = 1;
    /// Healing stops here.
    Fixed maximum = 1;
};
SAMESTEP_COMPONENT(Health, "rts.health", points, maximum);

/// Makes an entity with a transform and `Health` something that weapons can
/// hit. One with an `Obstacle` is hit as that rectangle.
struct Hitbox {
    /// In metres, and taken as 16 if more.
    Fixed radius = Fixed(1) / 2;
    /// Bits whose meaning is the game's, such as living and mechanical.
    std::uint32_t classes = 1;
    /// Enemies go for a higher one first.
    std::int32_t priority = 0;
};
SAMESTEP_COMPONENT(Hitbox, "rts.hitbox", radius, classes, priority);

/// An effect that is about to happen. Triggers set one off with `call rts.effect(...)`.
struct Impact {
    /// Where, unless it has a target.
    Vector2 point = {};
    /// What.
    Ref<Effect> effect = {};
    /// Who caused it, if anyone.
    Entity caster = {};
    /// On whom, if anyone.
    Entity target = {};
    /// The number of the player whose effect it is. A caster's owner replaces it.
    std::uint32_t owner = 0;
    /// Unused.
    std::uint32_t spare = 0;

    /// An effect with neither caster nor owner, around a point.
    static constexpr Impact at(Ref<Effect> what, Vector2 spot) { return {spot, what}; }
    /// An effect with neither caster nor owner, on a unit or around it.
    static constexpr Impact on(Ref<Effect> what, Entity unit) { return {{}, what, {}, unit}; }
    /// The same, caused by `unit`.
    constexpr Impact by(Entity unit) const { return {point, effect, unit, target, owner}; }
};
SAMESTEP_LIST(Impact, "rts.effect", point, effect, caster, target, owner, spare);

/// The event for a projectile that has come down. Its subject is the projectile.
struct Landed {
    /// Where.
    Vector2 at = {};
    /// How far its damage reached, in metres.
    Fixed splash = 0;
    /// At what height, in metres.
    Fixed height = 0;
};
SAMESTEP_EVENT(Landed, "rts.landed", at, splash, height);

/// Makes players remember an entity as they do those with an `Obstacle`.
struct Landmark {
    /// For the game to tell what to draw, if the entity has no unit type.
    std::uint64_t kind = 0;
};
SAMESTEP_COMPONENT(Landmark, "rts.landmark", kind);

/// Blocks a rectangle of cells for as long as its entity has it.
///
/// Units that are on those cells are moved to the nearest free ground.
struct Obstacle {
    /// The first column.
    std::int32_t x = 0;
    /// The first row.
    std::int32_t y = 0;
    /// How many columns.
    std::int32_t width = 1;
    /// How many rows.
    std::int32_t height = 1;
};
SAMESTEP_COMPONENT(Obstacle, "rts.obstacle", x, y, width, height);

/// An element of each player's list: another's building or landmark as it was last seen.
///
/// The list is in entity order. An element stays until its place is seen without it.
struct LastSeen {
    /// Where it stood.
    Vector position = {};
    /// How it was turned.
    Quaternion rotation = {};
    /// It may be gone by now.
    Entity entity = {};
    /// Null if it was no unit.
    Ref<UnitType> unit_type = {};
    /// That of its `Landmark`, or 0.
    std::uint64_t kind = 0;
    /// Its obstacle, or one without width and height.
    Obstacle footprint = {};
    /// Its owner's number, or 0 for nobody.
    std::uint32_t owner = 0;
    /// The last tick on which it was seen. While it is in sight, that is the current one.
    std::uint32_t tick = 0;
};
SAMESTEP_LIST(LastSeen, "rts.last_seen", position, rotation, entity, unit_type, kind, footprint,
    owner, tick);

/// A rectangle of the map's cells.
struct MapArea {
    /// The first column.
    std::int32_t x = 0;
    /// The first row.
    std::int32_t y = 0;
    /// How many columns.
    std::int32_t width = 1;
    /// How many rows.
    std::int32_t height = 1;
};
SAMESTEP_STRUCT(MapArea, x, y, width, height);

/// The set-up has one for each cell of the map, row by row.
struct MapCell {
    /// What covers it.
    Terrain terrain = Terrain::ground;
};
SAMESTEP_SETUP_PART(MapCell, "rts.map_cells", terrain);

/// With a `MapRelief`, the set-up has one for each cell of the map, row by row.
struct MapHeight {
    /// The height of the cell's centre, in 65,535ths of the relief.
    std::uint16_t level = 0;
};
SAMESTEP_SETUP_PART(MapHeight, "rts.map_heights", level);

/// A set-up whose map has a game's own kinds of terrain has one for each cell, row by row.
struct MapLetter {
    /// The letter of the cell's kind, or 0 for what its `MapCell` says.
    std::uint8_t letter = 0;
};
SAMESTEP_SETUP_PART(MapLetter, "rts.map_letters", letter);

/// The set-up's one row for the scale of its map's heights. Without it, the map is flat.
struct MapRelief {
    /// The height of the level 65,535, from 0 to 4,096.
    Fixed metres = 0;
};
SAMESTEP_SETUP_PART(MapRelief, "rts.map_relief", metres);

/// The set-up's one row for its map, in cells of one metre. Without it, all ground is open.
struct MapSize {
    /// The number of columns, from 1 to 4,096.
    std::uint32_t width = 0;
    /// The number of rows, from 1 to 4,096.
    std::uint32_t height = 0;
};
SAMESTEP_SETUP_PART(MapSize, "rts.map_size", width, height);

/// Gives a unit a movement class. Systems may change it, for a unit that lifts off or lands.
struct Mobility {
    /// Its class.
    Ref<MovementClass> movement = {};
};
SAMESTEP_COMPONENT(Mobility, "rts.mobility", movement);

/// A change to one number of some units, which becomes
/// `(type's + sum of add) * (1 + sum of increase) * each multiply`, and never less than 0.
/// Read the lists of them freely, but change them only with `add_modifier` and
/// `remove_modifiers`.
struct Modifier {
    /// The game's name for its cause, such as the key of an upgrade's ID.
    std::uint64_t source = 0;
    /// It applies only to units of this type, or with none to all.
    Ref<UnitType> unit_type = {};
    /// In the number's own unit.
    Fixed add = 0;
    /// 0.25 is a quarter more.
    Fixed increase = 0;
    /// Applied last, by ascending source: the world's, the player's, then the unit's own.
    Fixed multiply = 1;
    /// Which number.
    Stat stat = Stat::speed;
    /// It ends early in this tick, or with 0 never.
    std::uint32_t end_tick = 0;
};
SAMESTEP_LIST(Modifier, "rts.modifier", source, unit_type, add, increase, multiply, stat, end_tick);

/// Makes an entity with a transform part of the crowd. Systems may change any field.
struct Mover {
    /// How it moved in the last tick, in metres a second.
    Vector2 velocity = {};
    /// How it would move if it were alone. A move order sets it on every tick; a game can
    /// steer a unit that has no order by setting it.
    Vector2 wanted_velocity = {};
    /// In metres. Taken as 0.1 if less and 16 if more.
    Fixed radius = Fixed(1) / 2;
    /// Never exceeded. In metres a second, and taken as 250 if more.
    Fixed speed = 0;
    /// In radians a second. With 0 its rotation is left to the game.
    Fixed turn_rate = 10;
};
SAMESTEP_COMPONENT(Mover, "rts.mover", velocity, wanted_velocity, radius, speed, turn_rate);

/// What an order asks for.
enum class OrderKind : std::uint32_t {
    /// Drop all orders. A queued one ends an order that would go on for ever.
    stop = 0,
    /// Go to `point`, ignoring enemies.
    move = 1,
    /// Go for `target` until it dies. If it slips out of sight, attack-move to where it was.
    attack = 2,
    /// Go to `point`, fighting enemies on the way.
    attack_move = 3,
    /// Attack-move to `point` and back, for ever. A queued one adds a point to the round.
    patrol = 4,
    /// Stand without being pushed, and shoot at what is in range.
    hold = 5,
    /// Stay by `target`, or else at `point`; go for enemies nearby, then return. An idle unit
    /// that goes for an enemy gives itself a task of this kind.
    guard = 6,
    /// Keep within `distance` of `target`, without going for enemies.
    follow = 7,
    /// Go until `target`, or else `point`, is within `distance`.
    approach = 8,
    /// Shoot at `point`.
    attack_ground = 9,
    /// Go to the transport or building `target`, and get in.
    enter = 10,
    /// Go to `point`, and set all passengers down.
    unload = 11,
    /// A passenger gets out. Any other unit sets its passengers down where it is.
    leave = 12,
    /// Cast `ability`, at `target` or `point` if it takes one.
    cast = 13,
    /// Do the game's own kind of order `custom`.
    custom = 14,
};
SAMESTEP_ENUM(OrderKind, stop, move, attack, attack_move, patrol, hold, guard, follow, approach,
    attack_ground, enter, unload, leave, cast, custom);

/// What becomes of a unit's earlier orders.
enum class Queueing : std::uint32_t {
    /// They are dropped.
    replace = 0,
    /// They come first.
    append = 1,
    /// They come afterwards, beginning again with the one that is interrupted.
    prepend = 2,
};
SAMESTEP_ENUM(Queueing, replace, append, prepend);

/// The command that calls `give_order` for its acting entities. If none of
/// them takes it, it is rejected with a `Refusal` as its code.
struct Order {
    /// Where to.
    Vector2 point = {};
    /// What to attack, follow, guard, approach, enter or cast at.
    Entity target = {};
    /// What to do.
    OrderKind kind = OrderKind::stop;
    /// When.
    Queueing queueing = Queueing::replace;
    /// The direction that units face at `point`. With zero, a formation faces the way that it went.
    Vector2 facing = {};
    /// The gap to keep when following, guarding or approaching, in metres.
    Fixed distance = 0;
    /// How a group stands at `point`. With none, it forms a disc.
    Ref<Formation> formation = {};
    /// What to cast.
    Ref<Ability> ability = {};
    /// Which of the game's own kinds it is.
    Ref<CustomOrder> custom = {};

    /// Drop all orders. A queued one ends an order that would go on for ever.
    static constexpr Order stop() { return {}; }
    /// Go there, ignoring enemies.
    static constexpr Order move_to(Vector2 to) { return {to, {}, OrderKind::move}; }
    /// Go for it until it dies. If it slips out of sight, attack-move to where it was.
    static constexpr Order attack(Entity enemy) { return {{}, enemy, OrderKind::attack}; }
    /// Go there, fighting enemies on the way.
    static constexpr Order attack_move(Vector2 to) { return {to, {}, OrderKind::attack_move}; }
    /// Attack-move there and back, for ever. A queued one adds a point to the round.
    static constexpr Order patrol(Vector2 to) { return {to, {}, OrderKind::patrol}; }
    /// Stand without being pushed, and shoot at what is in range.
    static constexpr Order hold() { return {{}, {}, OrderKind::hold}; }
    /// Stay by a unit or at a point, and go for enemies nearby. Add `on` or `at`.
    static constexpr Order guard() { return {{}, {}, OrderKind::guard}; }
    /// Keep near it, without going for enemies.
    static constexpr Order follow(Entity leader) { return {{}, leader, OrderKind::follow}; }
    /// Go until a unit or a point is so near. Add `on` or `at`.
    static constexpr Order approach(Fixed gap) { return Order{{}, {}, OrderKind::approach}.within(gap); }
    /// Shoot at a point.
    static constexpr Order attack_ground(Vector2 spot) { return {spot, {}, OrderKind::attack_ground}; }
    /// Go to a transport or a building, and get in.
    static constexpr Order enter(Entity transport) { return {{}, transport, OrderKind::enter}; }
    /// Go there, and set all passengers down.
    static constexpr Order unload(Vector2 spot) { return {spot, {}, OrderKind::unload}; }
    /// A passenger gets out. Any other unit sets its passengers down where it is.
    static constexpr Order leave() { return {{}, {}, OrderKind::leave}; }
    /// Add `on` or `at` if the ability takes a target.
    static constexpr Order cast(Ref<Ability> which) { return {{}, {}, OrderKind::cast, {}, {}, 0, {}, which}; }
    /// Do one of the game's own kinds of order.
    static constexpr Order perform(Ref<CustomOrder> which) { return {{}, {}, OrderKind::custom, {}, {}, 0, {}, {}, which}; }

    /// The same order, with this point.
    constexpr Order at(Vector2 spot) const { return with(&Order::point, spot); }
    /// The same order, with this target.
    constexpr Order on(Entity entity) const { return with(&Order::target, entity); }
    /// The same order, with this distance.
    constexpr Order within(Fixed gap) const { return with(&Order::distance, gap); }
    /// The same order, with this formation.
    constexpr Order in_formation(Ref<Formation> shape) const { return with(&Order::formation, shape); }
    /// The same order, with this facing.
    constexpr Order faced(Vector2 direction) const { return with(&Order::facing, direction); }
    /// The same order, to follow those that a unit has.
    constexpr Order queued() const { return with(&Order::queueing, Queueing::append); }
    /// The same order, to come before those that a unit has.
    constexpr Order first() const { return with(&Order::queueing, Queueing::prepend); }

private:
    template <class T>
    constexpr Order with(T Order::*field, T value) const {
        Order order = *this;
        order.*field = value;
        return order;
    }
};
SAMESTEP_COMMAND(Order, "rts.order", point, target, kind, queueing, facing, distance, formation,
    ability, custom);

/// Why an order is not taken. Its number is the code with which the command is rejected.
enum class Refusal : std::uint64_t {
    /// There is no reason; no event or rejection has this.
    none = 0,
    /// The target is gone or out of sight, or is of no use for this order.
    target = 1,
    /// The unit cannot do this, as a tower cannot move; or the command names no live unit.
    unable = 2,
    /// The unit has 64 orders waiting.
    queue_full = 3,
    /// The game has no such kind of order, formation or ability.
    kind = 4,
    /// The transport is full, or its passengers have no ground to step on.
    no_room = 5,
    /// The unit has too little energy.
    energy = 6,
    /// The ability has not cooled down.
    cooldown = 7,
    /// The unit cannot get near enough.
    unreachable = 8,
};
SAMESTEP_ENUM(Refusal, none, target, unable, queue_full, kind, no_room, energy, cooldown,
    unreachable);

/// The event for a unit that has not taken an order, unless the whole command was rejected, or
/// that has had to give one up. Its subject is the unit, and its audience the owner.
struct OrderRefused {
    /// What was asked for.
    Order order = {};
    /// Why not.
    Refusal reason = Refusal::none;
};
SAMESTEP_EVENT(OrderRefused, "rts.order_refused", order, reason);

/// The event for each acting entity of the command `Order`, whether or not it can obey, but
/// not for `give_order`. Its subject is the entity. Only a game that
/// declares it gets it.
struct Ordered {
    /// What the player asked for.
    Order order = {};
};
SAMESTEP_EVENT(Ordered, "rts.ordered", order);

/// An element of a transport's list, in the order in which they got in.
struct Passenger {
    /// Who.
    Entity unit = {};
};
SAMESTEP_LIST(Passenger, "rts.passenger", unit);

/// The event for a trigger's `message ... to`. Its subject is that player.
struct PrivateMessage {
    /// UTF-8, and then zeroes.
    std::array<std::uint8_t, 241> text = {};

    const char* c_str() const { return reinterpret_cast<const char*>(text.data()); }
};
SAMESTEP_EVENT(PrivateMessage, "rts.private_message", text);

/// How far a game's own order has got.
enum class Progress : std::uint32_t {
    /// It goes on.
    running = 0,
    /// It is finished.
    done = 1,
    /// It cannot be finished.
    failed = 2,
    /// Another order has taken its place, or its unit has died or changed hands.
    interrupted = 3,
};

/// Marks a shot in flight: an entity with a transform, which belongs to the shooter's owner.
struct Projectile {
    /// The type of unit that fired it.
    Ref<UnitType> unit_type = {};
    /// Which of its weapons; 0 for the first.
    std::uint64_t weapon = 0;
};
SAMESTEP_COMPONENT(Projectile, "rts.projectile", unit_type, weapon);

/// Marks a unit whose target has hurt it or a friend nearby. It keeps that target beyond its
/// lookout.
struct Provoked {
    /// The tick on which it forgets.
    std::uint32_t end_tick = 0;
};
SAMESTEP_COMPONENT(Provoked, "rts.provoked", end_tick);

/// Lets an entity with a transform see for its owner's team. Systems may change it.
struct Sight {
    /// In metres, rounded to whole cells of the fog and taken as 256 if more. With 0 it is
    /// blind.
    Fixed range = 0;
};
SAMESTEP_COMPONENT(Sight, "rts.sight", range);

/// Makes an `Obstacle` hide what is behind it, as trees do.
struct SightBlocker {};
SAMESTEP_COMPONENT(SightBlocker, "rts.sight_blocker");

/// A row of the set-up: units that stand on the free ground nearest `at` on tick 0.
struct StartingUnits {
    /// A point on the map.
    Vector2 at = {};
    /// Their type.
    Ref<UnitType> unit_type = {};
    /// Becomes each one's `Unit::group`.
    std::uint64_t group = 0;
    /// How many.
    std::uint32_t count = 1;
    /// Their owner's number, or 0 for nobody.
    std::uint32_t player = 0;
};
SAMESTEP_SETUP_PART(StartingUnits, "rts.starting_units", at, unit_type, group, count, player);

/// A unit that has this neither moves, shoots nor casts. Effects add and remove it.
struct Stunned {
    /// It ends early in this tick.
    std::uint32_t end_tick = 0;
};
SAMESTEP_COMPONENT(Stunned, "rts.stunned", end_tick);

/// A unit that an effect has spawned for a while.
struct Summoned {
    /// It dies in this tick.
    std::uint32_t end_tick = 0;
};
SAMESTEP_COMPONENT(Summoned, "rts.summoned", end_tick);

/// One unit's share of an order. The component is the one that it works on, and its list holds
/// those that wait. An idle unit has none.
///
/// Change them only with `give_order`.
struct Task {
    /// Its own place.
    Vector2 place = {};
    /// The middle of its group's places.
    Vector2 goal = {};
    /// Its order's target.
    Entity target = {};
    /// What it does.
    OrderKind kind = OrderKind::stop;
    /// The library's own.
    std::uint16_t spread = 0;
    /// The library's own.
    std::uint16_t shares_field = 0;
};
SAMESTEP_COMPONENT(Task, "rts.task", place, goal, target, kind, spread, shares_field);

/// The rest of a task whose order says more than a `Task` holds, such as an ability.
///
/// The component belongs to the current task. The list's elements belong to the waiting tasks
/// with the same positions; a task that needs none has a `stop` order there, or lies past its end.
struct TaskDetails {
    /// The order. If it has a target, `point` is where the team last saw that.
    Order order = {};
    /// The tick on which it was given.
    std::uint32_t given_tick = 0;
    /// For how many ticks the unit has been casting.
    std::uint32_t cast_ticks = 0;
    /// The library's own.
    std::uint32_t reload = 0;
    /// The library's own.
    std::uint32_t misses = 0;
};
SAMESTEP_COMPONENT(TaskDetails, "rts.task_details", order, given_tick, cast_ticks, reload, misses);

/// The world's event for a change to the kinds or the heights of some cells.
struct TerrainChanged {
    /// All of it is on the map.
    MapArea area = {};
};
SAMESTEP_EVENT(TerrainChanged, "rts.terrain_changed", area);

/// Marks a unit whose target is within its weapon's minimum range.
struct TooClose {};
SAMESTEP_COMPONENT(TooClose, "rts.too_close");

/// The event for a trigger's `message`.
struct TriggerMessage {
    /// UTF-8, and then zeroes.
    std::array<std::uint8_t, 241> text = {};

    const char* c_str() const { return reinterpret_cast<const char*>(text.data()); }
};
SAMESTEP_EVENT(TriggerMessage, "rts.trigger_message", text);

/// Where the turrets of a unit's `ExtraWeapons` point, for all who see it. It is absent until
/// one has turned.
struct TurretAngles {
    /// In radians from the way that the unit faces.
    std::array<Fixed, 3> angles = {};
};
SAMESTEP_COMPONENT(TurretAngles, "rts.turret_angles", angles);

/// Marks an entity that was spawned from a unit type.
struct Unit {
    /// Its type.
    Ref<UnitType> unit_type = {};
    /// The key of its group's name, or 0. It is for scenarios and games to pick units by.
    std::uint64_t group = 0;
};
SAMESTEP_COMPONENT(Unit, "rts.unit", unit_type, group);

/// A singleton that everyone is shown: how the first `victory` action ended the match.
///
/// A game's own systems may set it too. Without triggers, the game declares it itself.
struct Victory {
    /// The tick on which the match was decided.
    std::uint32_t tick = 0;
    /// A bit for each winner, the lowest for player 1. None is set after a draw.
    std::uint16_t players = 0;
    /// Whether the match has been decided.
    bool is_decided = false;
    /// Zero.
    std::uint8_t reserved = 0;

    /// A match that `winner` alone has won on `tick`; a draw if that is nobody. A game's own
    /// systems may set the singleton to it. Without triggers, the game declares that itself.
    static Victory won_by(Player winner, std::uint32_t tick) {
        const unsigned bit = winner >= 1 && winner <= 16 ? 1U << (winner - 1U) : 0U;
        return {tick, static_cast<std::uint16_t>(bit), true, 0};
    }

    /// Whether `player` is among the winners.
    bool has_won(Player player) const {
        return player >= 1 && player <= 16 && (players & (1U << (player - 1U))) != 0;
    }
};
SAMESTEP_SINGLETON(Victory, "rts.victory", tick, players, is_decided, reserved);

/// The event for a weapon that begins to wind up, for the engine to start its animation. Its
/// subject is the unit.
struct WindingUp {
    /// Which of the unit's weapons; 0 for the first.
    std::uint32_t weapon = 0;
    /// How many ticks later it shoots, unless it is interrupted.
    std::uint32_t ticks = 0;
};
SAMESTEP_EVENT(WindingUp, "rts.winding_up", weapon, ticks);

}  // namespace ss::rts
