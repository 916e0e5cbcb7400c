//! Applies all of a tick's damage at once.

use std::cmp::Reverse;

use samestep_core::math::{Fixed, Transform, Vector2};
use samestep_core::parallel::{Sifted, sift_changed, usual_share};
use samestep_core::{
    Audience, Builder, Cache, Definition, Entity, Ref, Subject, System, Tick, fx, record,
};

use super::alarm::{self, Answer};
use super::marks::lot;
use super::{armour, fire};
use crate::units::{Unit, UnitType};
use crate::weapon::DamageKind;

pub(crate) const SYSTEM: &str = "rts.combat.resolve";

record! {
    /// Lets an entity be hurt. It dies when it has no points left.
    pub struct Health = "rts.health" {
        /// What it has left.
        pub points: Fixed = fx!(1),
        /// Healing stops here.
        pub maximum: Fixed = fx!(1),
    }

    /// One blow. The world's list of them is the tick's damage, which serial systems may add to or
    /// change until `rts.combat.resolve` applies it. Weapons add theirs in `rts.combat.fire`. A
    /// parallel system sends one as a message.
    pub struct Damage = "rts.damage" {
        /// Who takes it. A message's own target replaces it.
        pub target: Entity,
        /// Who dealt it, who may be dead by now.
        pub source: Entity,
        /// The source's type when it struck.
        pub source_type: Ref<UnitType>,
        /// Health points; negative to heal.
        pub amount: Fixed,
        /// The number of the source's owner when it struck.
        pub source_owner: u32,
        /// 0 for weapons. Other values are the game's.
        pub kind: u32,
        /// How it does against armour, which `rts.combat.resolve` applies; or none.
        pub damage_kind: Ref<DamageKind>,
    }

    /// The event for an entity that has been hurt or healed. Its subject is that entity.
    pub struct Damaged = "rts.damaged" {
        /// The sum of the tick's blows, after armour.
        pub amount: Fixed,
        /// Who dealt the largest.
        pub source: Entity,
    }

    /// The event for a death. Its subject is the entity, which stays readable until the tick ends.
    pub struct Died = "rts.died" {
        /// Where it stood.
        pub at: Vector2,
        /// Its type, if it is a unit.
        pub unit_type: Ref<UnitType>,
        /// Who dealt the largest blow of the tick; null if none did.
        pub killer: Entity,
        /// Its owner's number.
        pub owner: u32,
        /// The number of the killer's owner.
        pub killer_owner: u32,
    }
}

/// Working memory.
struct Blows(Vec<Damage>, Vec<Answer>, Sifted);

impl Cache for Blows {
    const ID: &'static str = "rts.combat.blows";
    const SURVIVES_RESTORE: bool = true;

    fn new(_: &Definition) -> Self {
        Self(Vec::new(), Vec::new(), Sifted::default())
    }
}

pub(super) fn install(game: &mut Builder) {
    game.component::<Health>();
    game.present::<Health>(Audience::Seen);
    game.list::<Damage>();
    game.present::<Damage>(Audience::Private);
    game.event::<Damaged>(Some(Audience::Seen));
    game.event::<Died>(Some(Audience::Seen));
    game.cache::<Blows>();
    game.on_message::<Damage>(|tick, blow| {
        let target = if blow.target().is_null() { blow.target } else { blow.target() };
        deal(tick, Damage { target, ..*blow });
    });
    game.system(System::new(SYSTEM).after(fire::SYSTEM), resolve);
}

/// Adds a blow to the tick's damage, or after `rts.combat.resolve` to the next tick's.
pub fn deal(tick: &mut Tick<'_>, blow: Damage) {
    if let Some(mut blows) = tick.list_mut(Subject::World) {
        blows.push(blow);
    }
}

fn resolve(tick: &mut Tick<'_>) {
    let Blows(blows, answers, sifted) = &mut *tick.cache_mut::<Blows>();
    let usual = usual_share(tick);
    blows.clear();
    blows.reserve(usual);
    if let Some(mut list) = tick.list_mut::<Damage>(Subject::World) {
        blows.extend_from_slice(&list);
        list.clear();
        list.reserve(usual);
    }
    for blow in blows.iter_mut() {
        blow.amount = armour::taken(tick, blow.target, blow.amount, blow.damage_kind);
    }
    // A system may have taken an entity's last points itself.
    sift_changed(
        tick.jobs(),
        (tick.chunks::<&Health>(), sifted),
        |target, health| (health.points <= Fixed::ZERO).then_some(target),
        |target| blows.push(Damage { target, ..Damage::default() }),
    );
    let salt = tick.setup().seed() ^ u64::from(tick.tick()) << 32;
    blows.sort_unstable_by_key(|blow| {
        (blow.target, Reverse(blow.amount), lot(salt, blow.source), blow.source, blow.source_owner)
    });
    answers.reserve(usual.saturating_sub(answers.len()));
    alarm::raise(tick, blows, answers);
    for blows in blows.chunk_by(|a, b| a.target == b.target) {
        let total: i128 = blows.iter().map(|blow| i128::from(blow.amount.raw())).sum();
        let amount = Fixed::from_raw(total.clamp(i64::MIN.into(), i64::MAX.into()) as i64);
        apply(tick, &blows[0], amount);
    }
}

fn apply(tick: &mut Tick<'_>, largest: &Damage, amount: Fixed) {
    let (target, source) = (largest.target, largest.source);
    let is_alive = tick.is_alive(target);
    let Some(health) = tick.get_mut::<Health>(target).filter(|_| is_alive) else { return };
    health.points = (health.points - amount).min(health.maximum).max(Fixed::ZERO);
    let is_dead = health.points == Fixed::ZERO;
    if amount != Fixed::ZERO {
        tick.emit(target, Damaged { amount, source });
    }
    if is_dead {
        let death = Died {
            at: tick.get::<Transform>(target).map_or(Vector2::ZERO, |at| at.position.xy()),
            unit_type: tick.get::<Unit>(target).map_or(Ref::NONE, |unit| unit.unit_type),
            killer: source,
            owner: tick.owner(target).0.into(),
            killer_owner: largest.source_owner,
        };
        tick.emit(target, death);
        tick.destroy(target);
    }
}
