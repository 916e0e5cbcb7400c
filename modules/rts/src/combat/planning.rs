//! Picks targets one unit at a time, where the choice needs more than a parallel system can see: a
//! game's hooks read any state, and a weapon that avoids overkill must know its team's other shots.

use std::collections::BTreeMap;

use samestep_core::config::ConfigError;
use samestep_core::math::{Fixed, Transform};
use samestep_core::{Builder, Cache, Definition, Entity, Player, Subject, System, Tick, View};

use super::aim::{Aim, Provoked, Readiness, TooClose, glances};
use super::armour;
use super::choice::Chooser;
use super::damage::{Damage, Health};
use super::hunter::{Shooter, kind_of};
use super::marks::{Hitbox, lot, widen_point};
use super::mounts::{Armament, ExtraWeapons, Gun, WindUp, weapons_of};
use super::shots::{self, Flight};
use super::targets::Targets;
use crate::navigation::Navigation;
use crate::units::Stunned;
use crate::vision::sees_entity;
use crate::weapon::{DamageKind, Turret, Weapon};

pub(super) const SYSTEM: &str = "rts.combat.plan";
/// Puts a doomed target below every priority.
const DOOMED: i64 = -1 << 40;

/// An enemy that a weapon could pick, as a [hook](on_target_choice) sees it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Candidate {
    /// Whose weapon it is.
    pub shooter: Entity,
    /// The enemy, which the shooter's player sees.
    pub target: Entity,
    /// Which of the shooter's weapons; 0 for the first.
    pub weapon: u32,
    /// That of the target's [`Hitbox`](crate::Hitbox), or what an earlier hook gave.
    pub priority: i32,
}

type Hook = dyn Fn(&View<'_>, Candidate) -> Option<i32> + Send + Sync;

#[derive(Default)]
struct Hooks(BTreeMap<String, Box<Hook>>);

/// Has `hook` give the priority of each enemy that a weapon could pick, or `None` to leave it alone.
/// An order to attack is obeyed without asking. Hooks run in the order of their IDs.
pub fn on_target_choice(
    game: &mut Builder,
    id: &str,
    hook: impl Fn(&View<'_>, Candidate) -> Option<i32> + Send + Sync + 'static,
) {
    if game.extension::<Hooks>().0.insert(id.to_owned(), Box::new(hook)).is_some() {
        game.record(Err(ConfigError::new(id, "duplicate ID: this hook is declared twice")));
    }
}

impl Candidate {
    /// Its priority once every hook has been asked; `None` if one has refused it.
    pub(super) fn judged(self, view: &View<'_>) -> Option<i32> {
        let mut hooks = view.extension::<Hooks>().into_iter().flat_map(|hooks| hooks.0.values());
        hooks.try_fold(self.priority, |priority, hook| hook(view, Self { priority, ..self }))
    }
}

/// Whether a unit goes for enemies by itself, and the game's hooks let it pick this one.
pub(crate) fn would_pick(view: &View<'_>, shooter: Entity, target: Entity) -> bool {
    let priority = view.get::<Hitbox>(target).map_or(0, |hitbox| hitbox.priority);
    let is_allowed = |(_, weapon)| {
        !sees_entity(view, view.owner(shooter), target)
            || Candidate { shooter, target, weapon, priority }.judged(view).is_some()
    };
    view.get::<Aim>(shooter).is_some_and(Aim::seeks) && weapons_of(view, shooter).any(is_allowed)
}

/// Says that a unit's targets have been picked. It has a bit for each weapon that must not shoot.
#[derive(Clone, Copy)]
pub(super) struct Plan(u8);

impl Plan {
    pub(super) fn holds(self, slot: u32) -> bool {
        self.0 >> slot & 1 != 0
    }
}

/// This tick's plans. Both lists are empty in a game that needs none.
#[derive(Default)]
pub(super) struct Plans {
    by_index: Vec<Option<Plan>>,
    units: Vec<Entity>,
    /// Whether any unit is winding up, or too close to its target.
    pub(super) has_unfinished: bool,
}

impl Cache for Plans {
    const ID: &'static str = "rts.combat.plans";
    const SURVIVES_RESTORE: bool = true;

    fn new(_: &Definition) -> Self {
        Self::default()
    }
}

impl Plans {
    #[inline]
    pub(super) fn of(&self, unit: Entity) -> Option<Plan> {
        *self.by_index.get(unit.index() as usize)?
    }
}

pub(super) fn install(game: &mut Builder, prepare: fn(&mut Tick<'_>)) {
    game.cache::<Plans>();
    game.system(System::new(SYSTEM).after(shots::SYSTEM), move |tick| {
        prepare(tick);
        plan(tick);
    });
}

fn avoids_overkill(view: &View<'_>, weapon: &Weapon) -> bool {
    kind_of(view, weapon).is_some_and(|kind| kind.avoids_overkill.get())
}

fn plan(tick: &mut Tick<'_>) {
    let Plans { by_index, units, has_unfinished } = &mut *tick.cache_mut::<Plans>();
    *has_unfinished =
        tick.iter::<&WindUp>().next().is_some() || tick.iter::<&TooClose>().next().is_some();
    by_index.clear();
    units.clear();
    let has_hooks = tick.extension::<Hooks>().is_some();
    let is_thrifty = tick.rows::<DamageKind>().any(|(_, kind)| kind.avoids_overkill.get());
    if !has_hooks && !is_thrifty {
        return;
    }
    let armed = tick.iter::<(&Transform, &Weapon, &Aim)>().map(|(unit, _)| unit);
    units.extend(armed.filter(|&unit| {
        let is_planned =
            has_hooks || weapons_of(tick, unit).any(|(weapon, _)| avoids_overkill(tick, weapon));
        is_planned && !tick.has::<Stunned>(unit)
    }));
    by_index.resize(units.last().map_or(0, |unit| unit.index() as usize + 1), None);
    let mut pledges = Pledges::default();
    if is_thrifty {
        pledges.gather(tick, units);
        // Whoever comes first gets the shot.
        let salt = tick.setup().seed();
        units.sort_unstable_by_key(|&unit| (lot(salt, unit), unit));
    }
    let (targets, navigation) = (tick.cache::<Targets>(), tick.cache::<Navigation>());
    let mut planner = Planner { targets: &targets, navigation: &navigation, pledges };
    for &unit in units.iter() {
        by_index[unit.index() as usize] = planner.plan(tick, unit);
    }
}

/// The damage that is on its way to each target, by the team that knows of it.
#[derive(Default)]
struct Pledges(BTreeMap<(Entity, u8), Fixed>);

impl Pledges {
    fn gather(&mut self, view: &View<'_>, units: &[Entity]) {
        let flying = view.iter::<&Flight>().filter(|(shot, _)| view.is_alive(*shot));
        let landed = view.list::<Damage>(Subject::World);
        for blow in flying.map(|(_, flight)| &flight.damage).chain(landed) {
            let amount = armour::taken(view, blow.target, blow.amount, blow.damage_kind);
            self.add(view, Player(blow.source_owner as u8), blow.target, amount);
        }
        for &unit in units {
            let first = view.get::<Weapon>(unit).zip(view.get::<WindUp>(unit));
            let mounts = view.get::<ExtraWeapons>(unit).into_iter().flat_map(|it| &it.mounts);
            for (weapon, attack) in mounts.map(|it| (&it.weapon, &it.wind_up)).chain(first) {
                self.add_shot(view, view.owner(unit), attack.target, weapon);
            }
        }
    }

    fn add(&mut self, view: &View<'_>, player: Player, target: Entity, amount: Fixed) {
        if !target.is_null() && player != Player::NOBODY {
            *self.0.entry((target, view.team(player))).or_default() += amount;
        }
    }

    fn add_shot(&mut self, view: &View<'_>, player: Player, target: Entity, weapon: &Weapon) {
        let amount = armour::taken(view, target, weapon.damage, weapon.damage_kind);
        self.add(view, player, target, amount * weapon.accuracy.clamp(Fixed::ZERO, Fixed::ONE));
    }

    fn dooms(&self, view: &View<'_>, player: Player, target: Entity) -> bool {
        let pledged = self.0.get(&(target, view.team(player)));
        pledged.is_some_and(|&sum| view.get::<Health>(target).is_some_and(|it| it.points <= sum))
    }
}

struct Planner<'a> {
    targets: &'a Targets,
    navigation: &'a Navigation,
    pledges: Pledges,
}

impl Planner<'_> {
    fn plan(&mut self, tick: &mut Tick<'_>, unit: Entity) -> Option<Plan> {
        let (at, weapon) = (*tick.get::<Transform>(unit)?, *tick.get::<Weapon>(unit)?);
        let (mut aim, mut extras) = (*tick.get::<Aim>(unit)?, tick.get(unit).copied());
        let mut armament = Armament {
            shooter: Shooter::new(tick, self.targets, unit, &at),
            weapon: &weapon,
            aim: &mut aim,
            turret: &mut tick.get::<Turret>(unit).copied().unwrap_or_default(),
            wind_up: &mut tick.get::<WindUp>(unit).copied().unwrap_or_default(),
            extras: extras.as_mut(),
        };
        let mut held = 0;
        armament.each_gun(tick, self.targets, |tick, mut gun| {
            held |= u8::from(!self.choose(tick, &at, &mut gun)) << gun.slot;
        });
        if std::mem::replace(tick.get_mut::<Aim>(unit)?, aim).target != aim.target {
            tick.remove::<Provoked>(unit);
        }
        if let Some(extras) = extras {
            tick.add::<ExtraWeapons>(unit, extras);
        }
        Some(Plan(held))
    }

    /// Picks one weapon's target, and returns whether it may shoot at that.
    fn choose(&mut self, view: &View<'_>, at: &Transform, gun: &mut Gun<'_>) -> bool {
        let (Self { targets, navigation, .. }, hunter) = (&*self, gun.hunter);
        let Shooter { entity: shooter, owner, .. } = hunter.shooter;
        let (is_thrifty, readiness) = (avoids_overkill(view, hunter.weapon), gun.readiness());
        let is_doomed = |target| is_thrifty && self.pledges.dooms(view, owner, target);
        let weapon = gun.slot;
        let judge = |target, priority| {
            let priority = Candidate { shooter, target, weapon, priority }.judged(view)?;
            Some(i64::from(priority) + if is_doomed(target) { DOOMED } else { 0 })
        };
        let chooser = Chooser { view, targets, navigation, hunter, judge: Some(&judge) };
        let must_look = readiness == Readiness::Loaded && is_doomed(gun.aim.target);
        gun.aim.choose(&chooser, readiness, must_look || glances(view, shooter));
        let target = gun.aim.target;
        if is_doomed(target) {
            return false;
        }
        let is_busy = gun.wind_up.target == target && gun.wind_up.end_tick > u64::from(view.tick());
        let is_loaded = gun.aim.reload <= Fixed::ONE
            || gun.wind_up.end_tick != 0 && gun.wind_up.target != target;
        if let Some(mark) = targets.get(target).filter(|_| is_thrifty && is_loaded && !is_busy) {
            let from = hunter.shooter.at;
            let way = widen_point(targets.aim_point(mark, from)) - widen_point(from);
            let reach = hunter.least..=hunter.shooter.reach(hunter.weapon, mark.radius());
            if reach.contains(&hunter.shooter.gap(targets, mark)) && { *gun.turret }.turn(
                at,
                way,
                view.dt(),
            ) {
                self.pledges.add_shot(view, owner, target, hunter.weapon);
            }
        }
        true
    }
}
