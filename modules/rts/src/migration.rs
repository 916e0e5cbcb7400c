//! Brings living units up to date with a patch to their types.
//!
//! A value that is still what the old type gave, under the unit's modifiers, becomes what the new
//! type gives. Any other is one that the game set, and stays.

use std::collections::BTreeMap;
use std::ops::Range;

use samestep_core::config::{Key, Schema, Type};
use samestep_core::math::Fixed;
use samestep_core::{
    Builder, Definition, Entity, Kind, Migration, RawType, Record, Ref, Tick, View,
};

use crate::buildings::Structure;
use crate::cloak::{self, Cloaked, Detector};
use crate::combat::{Aim, Fittings, Health, Hitbox};
use crate::limits::{MAX_RANGE, MAX_SPEED};
use crate::modifiers::{LEAST_HEALTH, applying, combine};
use crate::movement::Mover;
use crate::orders;
use crate::units::{self, Energy, Mobility, Stat, Transport, Unit, UnitType};
use crate::vision::Sight;

/// A component as the old type gave it and as the new one does; `None` where it is not given.
type Versions<'a> = [Option<&'a [u8]>; 2];

pub(crate) fn install(game: &mut Builder) {
    game.on_migrate(units::MODULE, |tick, migration| {
        if !migration.has_content_changed() {
            return;
        }
        let mut patches = patches(migration);
        tick.visit::<&Unit>(|tick, unit| {
            let unit_type = tick.get::<Unit>(unit).map(|unit| unit.unit_type.key().0);
            if let Some(patch) = unit_type.and_then(|key| patches.get_mut(&key)) {
                patch.apply(tick, unit);
            }
        });
        let mut lines: Vec<_> = patches.values().flat_map(Patch::report).collect();
        lines.sort();
        lines.into_iter().for_each(|line| migration.note(line));
    });
}

/// How one unit type has changed, and what has come of that so far.
struct Patch<'a> {
    game: &'a Definition,
    name: &'a str,
    rows: [UnitType; 2],
    /// The game's own components that changed, each with its old row.
    carried: Vec<(&'a Schema, Option<Vec<u8>>)>,
    /// By component and field: how many units took the change, and how many did not.
    counts: BTreeMap<String, [usize; 2]>,
}

/// The types that changed, by key.
fn patches<'a>(migration: &Migration<'a>) -> BTreeMap<u64, Patch<'a>> {
    let game = migration.game();
    let Some(types) = game.config().table(UnitType::KEY) else { return BTreeMap::new() };
    let tables = game.schemas(Kind::Component).filter_map(|it| game.config().table(it.key()));
    let tables: Vec<_> = tables.collect();
    let patch = |name: &'a String| {
        let key = Key::of(name);
        let rows = [&migration.saved_row(types.schema(), name)?[..], types.row(key)?];
        let rows = rows.map(bytemuck::pod_read_unaligned::<UnitType>);
        let carried = tables.iter().filter_map(|table| {
            let old = migration.saved_row(table.schema(), name);
            (old.as_deref() != table.row(key)).then(|| (table.schema(), old))
        });
        let patch = Patch { game, name, rows, carried: carried.collect(), counts: BTreeMap::new() };
        (rows[0] != rows[1] || !patch.carried.is_empty()).then_some((key.0, patch))
    };
    types.names().iter().filter_map(patch).collect()
}

/// What a type gives one unit.
struct Kit {
    mover: Option<Mover>,
    sight: Option<Sight>,
    /// Without points, which are the unit's own.
    health: Option<Health>,
    hitbox: Option<Hitbox>,
    fittings: Fittings,
    cloaked: Option<Cloaked>,
    detector: Option<Detector>,
    /// Without points too.
    energy: Option<Energy>,
    transport: Option<Transport>,
}

impl Kit {
    fn new(view: &View<'_>, unit: Entity, unit_type: Ref<UnitType>, row: &UnitType) -> Self {
        let modified = |stat, base| combine(view, unit, (unit_type, stat), base);
        let &UnitType { radius, turn_rate, classes, priority, .. } = row;
        let speed = modified(Stat::SPEED, row.speed).min(MAX_SPEED);
        let range = modified(Stat::SIGHT, row.sight).min(MAX_RANGE);
        let maximum = modified(Stat::HEALTH, row.health).max(LEAST_HEALTH);
        let (mut fittings, (cloaked, detector)) = (Fittings::new(row), cloak::fittings(row));
        let (is_mortal, is_armed) = (row.health > Fixed::ZERO, fittings.weapon.is_some());
        fittings.weapon.iter_mut().for_each(|it| it.lookout = row.weapon.lookout_with(range));
        let mounts = fittings.extras.iter_mut().flat_map(|extras| &mut extras.mounts);
        for weapon in mounts.map(|mount| &mut mount.weapon).chain(&mut fittings.weapon) {
            weapon.range = modified(Stat::RANGE, weapon.range).min(MAX_RANGE);
            weapon.damage = modified(Stat::DAMAGE, weapon.damage);
            weapon.cooldown = modified(Stat::COOLDOWN, weapon.cooldown);
        }
        // A modifier of sight gives the component even at 0, and leaves it behind.
        let sees = range > Fixed::ZERO
            || applying(view, unit, (unit_type, Stat::SIGHT)).next().is_some()
            || view.get_bytes(RawType::of::<Sight>(), unit) == Ok(&[0; 8]);
        Self {
            mover: Some(Mover { radius, speed, turn_rate, ..Mover::default() }),
            sight: sees.then_some(Sight { range }),
            health: is_mortal.then_some(Health { points: Fixed::ZERO, maximum }),
            hitbox: (is_mortal || is_armed).then_some(Hitbox { radius, classes, priority }),
            fittings,
            cloaked,
            detector,
            energy: row.energy.at_birth().map(|energy| Energy { points: Fixed::ZERO, ..energy }),
            transport: Some(row.transport).filter(|transport| transport.capacity != 0),
        }
    }
}

impl Patch<'_> {
    fn apply(&mut self, tick: &mut Tick<'_>, unit: Entity) {
        let unit_type = Ref::new(self.name);
        self.update_ground(tick, unit);
        let [old, new] = self.rows.map(|row| Kit::new(tick, unit, unit_type, &row));
        self.update(tick, unit, [old.mover, new.mover], "");
        self.update(tick, unit, [old.sight, new.sight], "");
        self.update(tick, unit, [old.hitbox, new.hitbox], "");
        if let [before, Some(after)] = self.update(tick, unit, [old.health, new.health], "maximum")
            && before.is_none_or(|before| before.maximum != after.maximum)
        {
            let points = before.map_or(after.maximum, |before| same_share(before, after.maximum));
            tick.add(unit, Health { points, ..after });
        }
        self.update(tick, unit, [old.cloaked, new.cloaked], "");
        self.update(tick, unit, [old.detector, new.detector], "");
        self.update(tick, unit, [old.transport, new.transport], "capacity");
        if let [None, Some(_)] = self.update(tick, unit, [old.energy, new.energy], "maximum") {
            self.rows[1].energy.at_birth().map(|energy| tick.add(unit, energy));
        }
        let [old, new] = [old.fittings, new.fittings];
        self.update(tick, unit, [old.armoured, new.armoured], "");
        self.update(tick, unit, [old.turret, new.turret], "turn_rate");
        self.update(tick, unit, [old.extras, new.extras], "mounts[0].weapon.damage");
        match self.update(tick, unit, [old.weapon, new.weapon], "damage") {
            [None, Some(_)] => {
                tick.add(unit, Aim::default());
                orders::equip(tick, unit);
            }
            [Some(_), None] => orders::stand_down(tick, unit),
            _ => {}
        }
        for (schema, old) in &self.carried {
            let table = self.game.config().table(schema.key());
            let versions = [old.as_deref(), table.and_then(|table| table.row(unit_type.key()))];
            merge(tick, unit, schema, versions, "", &mut self.counts);
        }
    }

    fn update_ground(&mut self, tick: &mut Tick<'_>, unit: Entity) {
        let classes = self.rows.map(|row| Some(row.movement).filter(|&class| class != Ref::NONE));
        self.update(tick, unit, classes.map(|it| it.map(|movement| Mobility { movement })), "");
        let [old, new] = self.rows.map(|row| Structure::new(tick, unit, &row));
        self.update(tick, unit, [old.obstacle, new.obstacle], "");
        self.update(tick, unit, [old.footprint, new.footprint], "");
        self.update(tick, unit, [old.gate, new.gate], "");
        self.update(tick, unit, [old.sight_blocker, new.sight_blocker], "");
    }

    /// [`merge`] for one of the library's components. Returns the unit's, before and after.
    fn update<T: Record>(
        &mut self,
        tick: &mut Tick<'_>,
        unit: Entity,
        versions: [Option<T>; 2],
        essence: &str,
    ) -> [Option<T>; 2] {
        let Some(schema) = self.game.schema(Kind::Component, T::KEY) else { return [None; 2] };
        let before = tick.get::<T>(unit).copied();
        let versions = versions.each_ref().map(|version| version.as_ref().map(bytemuck::bytes_of));
        merge(tick, unit, schema, versions, essence, &mut self.counts);
        [before, tick.get::<T>(unit).copied()]
    }

    fn report(&self) -> impl Iterator<Item = String> {
        self.counts.iter().map(|(what, [changed, kept])| {
            let name = self.name;
            format!("component {what} for {changed} `{name}` units; {kept} keep their own")
        })
    }
}

/// A component that the type has lost is removed if its field `essence` is as it was given. With
/// none, all of it must be.
fn merge(
    tick: &mut Tick<'_>,
    unit: Entity,
    schema: &Schema,
    versions: Versions<'_>,
    essence: &str,
    counts: &mut BTreeMap<String, [usize; 2]>,
) {
    let (key, id) = (schema.key(), schema.id());
    let mut count = |what, is_changed: bool| {
        counts.entry(what).or_default()[usize::from(!is_changed)] += 1;
    };
    match (versions, tick.get_bytes_mut(RawType { key, size: schema.size() }, unit).ok()) {
        ([Some(old), Some(new)], Some(own)) if old != new => {
            for_each_value(schema.ty(), id, 0, &mut |path, span| {
                let (old, new, own) = (&old[span.clone()], &new[span.clone()], &mut own[span]);
                if old != new {
                    if own == old {
                        own.copy_from_slice(new);
                    }
                    count(format!("{path}: updated"), own == new);
                }
            });
        }
        ([None, Some(new)], own) => {
            let is_added = own.is_none() && tick.add_bytes(key, unit, new).is_ok();
            count(format!("{id}: added"), is_added);
        }
        ([Some(old), None], Some(own)) => {
            let field = schema.ty().locate(essence).map(|(at, ty)| at..at + ty.size());
            let is_as_given = field.is_ok_and(|span| own[span.clone()] == old[span]);
            count(format!("{id}: removed"), is_as_given && tick.remove_key(key, unit).is_ok());
        }
        _ => {}
    }
}

/// Each part that can change by itself. Half of a text or of a vector would be nonsense.
fn for_each_value(ty: &Type, path: &str, at: usize, visit: &mut dyn FnMut(&str, Range<usize>)) {
    match ty {
        Type::Struct(fields)
            if !fields.iter().all(|it| matches!(&*it.name, "x" | "y" | "z" | "w")) =>
        {
            for field in fields {
                for_each_value(
                    &field.ty,
                    &format!("{path}.{}", field.name),
                    at + field.offset,
                    visit,
                );
            }
        }
        Type::Array(element, count) if element.size() > 1 => {
            for index in 0..*count {
                for_each_value(
                    element,
                    &format!("{path}[{index}]"),
                    at + index * element.size(),
                    visit,
                );
            }
        }
        _ => visit(path, at..at + ty.size()),
    }
}

/// The points that are the same share of a new maximum. Nobody dies of it, or comes back.
fn same_share(Health { points, maximum }: Health, new: Fixed) -> Fixed {
    let [old_points, old, new] = [points, maximum, new].map(|value| i128::from(value.raw()));
    match old_points > 0 {
        true => Fixed::from_raw((old_points * new / old.max(1)).clamp(1, new) as i64),
        false => points,
    }
}
