//! Upgrades and effects: changes to the numbers of a unit's type.
//!
//! Modifiers are lists on the world, players and entities. Whenever one comes or goes, the number is worked out
//! afresh from the unit's type and written to its component, so no other module knows of them.

use samestep_core::math::Fixed;
use samestep_core::{
    Audience, Builder, Entity, Phase, Player, Ref, Subject, System, Tick, View, fx, record,
};

use crate::combat::{ExtraWeapons, Health, extra_weapon_mut};
use crate::limits::{MAX_RANGE, MAX_SPEED};
use crate::movement::Mover;
use crate::units::{Stat, Unit, UnitStage, UnitType, is_component, on_new_unit};
use crate::vision::Sight;
use crate::weapon::Weapon;

pub(crate) const MODULE: &str = "rts.modifiers";
const REVISION: u32 = 2;
/// Enough bits are left in it to keep the share of the points.
pub(crate) const LEAST_HEALTH: Fixed = Fixed::from_ratio(1, 1024);

const STATS: [Stat; 6] =
    [Stat::SPEED, Stat::SIGHT, Stat::RANGE, Stat::COOLDOWN, Stat::DAMAGE, Stat::HEALTH];

record! {
    /// A change to one number of some units, which becomes
    /// `(type's + sum of add) × (1 + sum of increase) × each multiply`, and never less than 0.
    /// Read the lists of them freely, but change them only with [`add_modifier`] and
    /// [`remove_modifiers`].
    pub struct Modifier = "rts.modifier" {
        /// The game's name for its cause, such as the key of an upgrade's ID.
        pub source: u64,
        /// It applies only to units of this type, or with none to all.
        pub unit_type: Ref<UnitType>,
        /// In the number's own unit.
        pub add: Fixed,
        /// 0.25 is a quarter more.
        pub increase: Fixed,
        /// Applied last, by ascending source: the world's, the player's, then the unit's own.
        pub multiply: Fixed = fx!(1),
        /// Which number.
        pub stat: Stat,
        /// It ends early in this tick, or with 0 never.
        pub end_tick: u32,
    }

    /// What a unit's numbers were worked out for.
    struct Modified = "rts.modified" {
        owner: u8,
    }

    /// No unit's own modifier ends earlier.
    struct NextEnd = "rts.modifiers.next_end" {
        tick: u32 = u32::MAX,
    }
}

impl Modifier {
    fn identity(&self) -> (u64, u32, u64) {
        (self.source, bytemuck::cast(self.stat), self.unit_type.key().0)
    }

    fn end(&self) -> u32 {
        if self.end_tick == 0 { u32::MAX } else { self.end_tick }
    }
}

pub(crate) fn install(game: &mut Builder) {
    game.library_module(MODULE, REVISION);
    on_new_unit(game, MODULE, UnitStage::Adjust, |tick, unit, _| equip(tick, unit));
    game.list::<Modifier>();
    game.present::<Modifier>(Audience::Allies);
    game.component::<Modified>();
    game.present::<Modified>(Audience::Private);
    game.singleton::<NextEnd>();
    game.present::<NextEnd>(Audience::Private);
    game.system(System::new("rts.modifiers.update").phase(Phase::Early), update);
}

/// Gives a new unit the world's modifiers and its owner's.
fn equip(tick: &mut Tick<'_>, unit: Entity) {
    let owner = tick.owner(unit);
    tick.add(unit, Modified { owner: owner.0 });
    rework(tick, unit, stats_of(tick.list(Subject::World)) | stats_of(tick.list(owner)));
}

/// Puts a modifier on a unit, or on all of a player's or the world's units, present and future, at
/// once.
///
/// It replaces one with the same source, number and unit type, so renewing an effect does not
/// stack it. [`try_add_modifier`] also tells whether the subject could take it.
pub fn add_modifier(tick: &mut Tick<'_>, subject: impl Into<Subject>, modifier: Modifier) {
    try_add_modifier(tick, subject, modifier);
}

/// [`add_modifier`], which returns false and changes nothing if the subject is an entity that is no
/// unit, or a player without a seat.
pub fn try_add_modifier(
    tick: &mut Tick<'_>,
    subject: impl Into<Subject>,
    modifier: Modifier,
) -> bool {
    let subject = subject.into();
    let is_no_unit = matches!(subject, Subject::Entity(entity) if !tick.has::<Unit>(entity));
    let Some(mut list) = tick.list_mut::<Modifier>(subject).filter(|_| !is_no_unit) else {
        return false;
    };
    let place = list.binary_search_by_key(&modifier.identity(), Modifier::identity);
    let is_renewal =
        place.is_ok_and(|at| Modifier { end_tick: modifier.end_tick, ..list[at] } == modifier);
    list.splice(place.map_or_else(|at| at..at, |at| at..at + 1), &[modifier]);
    if let Subject::Entity(_) = subject {
        let next = tick.singleton_mut::<NextEnd>();
        next.tick = next.tick.min(modifier.end());
    }
    if !is_renewal {
        rework_all(tick, subject, stats_of(&[modifier]));
    }
    true
}

/// Takes every modifier of `source` off a unit, a player or the world, at once.
pub fn remove_modifiers(tick: &mut Tick<'_>, subject: impl Into<Subject>, source: u64) {
    remove(tick, subject.into(), |modifier| modifier.source == source);
}

fn remove(tick: &mut Tick<'_>, subject: Subject, goes: impl Fn(&Modifier) -> bool) {
    let stats = stats_of(tick.list(subject).iter().filter(|modifier| goes(modifier)));
    if stats != 0
        && let Some(mut list) = tick.list_mut(subject)
    {
        list.retain(|modifier| !goes(modifier));
        rework_all(tick, subject, stats);
    }
}

fn update(tick: &mut Tick<'_>) {
    let now = tick.tick();
    for subject in tick.players().map(Subject::from).chain([Subject::World]) {
        remove(tick, subject, |modifier| modifier.end() <= now);
    }
    if tick.singleton::<NextEnd>().tick <= now {
        let mut next = NextEnd::default();
        tick.visit::<&Modified>(|tick, unit| {
            remove(tick, unit.into(), |modifier| modifier.end() <= now);
            next.tick = tick.list(unit).iter().map(Modifier::end).fold(next.tick, u32::min);
        });
        *tick.singleton_mut() = next;
    }
    if tick.players().any(|player| !tick.list::<Modifier>(player).is_empty()) {
        follow_owners(tick, 0);
    }
}

/// Reworks the units that have changed hands: their owners' numbers, and those in `more_stats`.
fn follow_owners(tick: &mut Tick<'_>, more_stats: u32) {
    let is_stale = |unit, modified: &Modified| modified.owner != tick.owner(unit).0;
    if !tick.iter::<&Modified>().any(|(unit, modified)| is_stale(unit, modified)) {
        return;
    }
    tick.visit::<&Modified>(|tick, unit| {
        let owner = tick.owner(unit);
        let former = tick.get::<Modified>(unit).map_or(owner, |modified| Player(modified.owner));
        if former != owner {
            tick.add(unit, Modified { owner: owner.0 });
            let stats = stats_of(tick.list(former)) | stats_of(tick.list(owner));
            rework(tick, unit, stats | more_stats);
        }
    });
}

/// A bit for each number that the modifiers change.
fn stats_of<'a>(modifiers: impl IntoIterator<Item = &'a Modifier>) -> u32 {
    modifiers.into_iter().fold(0, |stats, modifier| stats | bit(modifier.stat))
}

fn bit(stat: Stat) -> u32 {
    1 << bytemuck::cast::<_, u32>(stat).min(31)
}

fn rework_all(tick: &mut Tick<'_>, subject: Subject, stats: u32) {
    match subject {
        Subject::Entity(unit) => rework(tick, unit, stats),
        Subject::Player(player) => {
            follow_owners(tick, stats);
            tick.visit::<&Modified>(|tick, unit| {
                if tick.owner(unit) == player {
                    rework(tick, unit, stats);
                }
            });
        }
        Subject::World => {
            follow_owners(tick, 0);
            tick.visit::<&Modified>(|tick, unit| rework(tick, unit, stats));
        }
    }
}

fn rework(tick: &mut Tick<'_>, unit: Entity, stats: u32) {
    let Some(&Unit { unit_type, .. }) = tick.get(unit).filter(|_| stats != 0) else { return };
    let Some(row) = tick.content(unit_type) else { return };
    let has_extras = tick.has::<ExtraWeapons>(unit);
    for stat in STATS.into_iter().filter(|&stat| stats & bit(stat) != 0) {
        let base = match stat {
            Stat::SPEED => row.speed,
            Stat::SIGHT => row.sight,
            _ => number_of(&mut { row.weapon }, stat).map_or(row.health, |number| *number),
        };
        let value = combine(tick, unit, (unit_type, stat), base);
        write(tick, (unit, row), stat, value);
        for slot in (0..row.extra_weapons.len()).filter(|_| has_extras) {
            let Some(&mut base) = number_of(&mut { row.extra_weapons[slot].weapon }, stat) else {
                break;
            };
            let value = combine(tick, unit, (unit_type, stat), base);
            extra_weapon_mut(tick, unit, slot).and_then(|weapon| set_number(weapon, stat, value));
        }
    }
}

/// `None` for a number that is not a weapon's.
fn number_of(weapon: &mut Weapon, stat: Stat) -> Option<&mut Fixed> {
    match stat {
        Stat::RANGE => Some(&mut weapon.range),
        Stat::COOLDOWN => Some(&mut weapon.cooldown),
        Stat::DAMAGE => Some(&mut weapon.damage),
        _ => None,
    }
}

fn set_number(weapon: &mut Weapon, stat: Stat, value: Fixed) -> Option<()> {
    *number_of(weapon, stat)? = if stat == Stat::RANGE { value.min(MAX_RANGE) } else { value };
    Some(())
}

/// Those on one number of a unit, in the order in which they apply. There are none without the module.
pub(crate) fn applying<'a>(
    view: &'a View<'_>,
    unit: Entity,
    (unit_type, stat): (Ref<UnitType>, Stat),
) -> impl Iterator<Item = &'a Modifier> + Clone {
    let subjects = [Subject::World, view.owner(unit).into(), unit.into()];
    let all = subjects.map(|subject| view.list::<Modifier>(subject)).into_iter().flatten();
    all.filter(move |it| it.stat == stat && [Ref::NONE, unit_type].contains(&it.unit_type))
}

/// The formula that [`Modifier`] states.
pub(crate) fn combine(
    view: &View<'_>,
    unit: Entity,
    number: (Ref<UnitType>, Stat),
    base: Fixed,
) -> Fixed {
    let all = applying(view, unit, number);
    let sum = all.clone().fold(base, |sum, modifier| sum + modifier.add);
    let factor = all.clone().fold(Fixed::ONE, |factor, modifier| factor + modifier.increase);
    let value = sum.max(Fixed::ZERO) * factor.max(Fixed::ZERO);
    all.fold(value, |value, modifier| value * modifier.multiply.max(Fixed::ZERO))
}

fn write(
    tick: &mut Tick<'_>,
    (unit, row): (Entity, &UnitType),
    stat: Stat,
    value: Fixed,
) -> Option<()> {
    match stat {
        Stat::SPEED => tick.get_mut::<Mover>(unit)?.speed = value.min(MAX_SPEED),
        Stat::SIGHT => {
            let range = value.min(MAX_RANGE);
            if is_component::<Sight>(tick) {
                tick.add(unit, Sight { range });
            }
            tick.get_mut::<Weapon>(unit)?.lookout = row.weapon.lookout_with(range);
        }
        Stat::RANGE | Stat::COOLDOWN | Stat::DAMAGE => {
            set_number(tick.get_mut(unit)?, stat, value)?
        }
        _ => {
            let health = tick.get_mut::<Health>(unit)?;
            let maximum = value.max(LEAST_HEALTH);
            if health.points > Fixed::ZERO {
                let scaled = i128::from(health.points.raw()) * i128::from(maximum.raw())
                    / i128::from(health.maximum.raw().max(1));
                health.points = Fixed::from_raw(scaled.clamp(1, maximum.raw().into()) as i64);
            }
            health.maximum = maximum;
        }
    }
    Some(())
}
