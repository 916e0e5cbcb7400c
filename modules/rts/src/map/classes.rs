//! Movement classes: where a unit can go, and how fast.

use samestep_core::math::Fixed;
use samestep_core::{Bool, Builder, Ref, fx, record};

use super::heights::LEVEL_BITS;
use super::kinds::{Entry, Legend, TerrainKind};
use crate::limits::{MAX_RANGE, MAX_SPEED};

/// The pace at which a unit goes at its own speed.
pub(crate) const FULL_PACE: u16 = 1024;
const ANY_SLOPE: Fixed = fx!(1000);
/// Heights are rounded, so a slope that is exactly a class's steepest may come out this much more.
const ROUNDING: i64 = 3;

record! {
    /// How fast a movement class is on one kind of terrain.
    pub struct TerrainSpeed {
        /// The kind; none in an unused place.
        pub terrain: Ref<TerrainKind>,
        /// Multiplies a unit's speed. It is at most 16, and with 0 the kind is impassable.
        pub factor: Fixed,
    }

    /// A row of the content table `rts.movement`.
    pub struct MovementClass = "rts.movement" {
        /// Kinds that are left out are impassable. With none at all, it walks where a unit without
        /// a class does.
        pub speeds: [TerrainSpeed; 32],
        /// The steepest ground that it can stand on, as rise over run. 1,000 is any.
        pub max_slope: Fixed = fx!(1000),
        /// On a slope, its speed is divided by 1 + `slope_drag` × the slope.
        pub slope_drag: Fixed,
        /// With more than 0 it flies, so many metres above the ground, and terrain means nothing
        /// to it.
        pub altitude: Fixed,
        /// In metres a second in each second. With 0 it starts and stops at once.
        pub acceleration: Fixed,
        /// Of its tightest turn, in metres. With 0 it turns on the spot.
        pub turning_radius: Fixed,
        /// Whether it passes through other units, as workers do at a mine.
        pub ignores_units: Bool,
        /// Whether its rotation leans with the ground.
        pub tilts: Bool,
        /// Unused.
        pub spare: [u8; 6],
    }
}

impl MovementClass {
    /// A class with a speed factor for each of these kinds of terrain, by name.
    ///
    /// # Panics
    /// With more than 32 kinds.
    pub fn with_speeds(speeds: &[(&str, Fixed)]) -> Self {
        let mut class = Self::default();
        for (place, &(name, factor)) in speeds.iter().enumerate() {
            class.speeds[place] = TerrainSpeed { terrain: Ref::new(name), factor };
        }
        class
    }

    /// Whether it has an altitude.
    #[inline]
    pub fn flies(&self) -> bool {
        self.altitude > Fixed::ZERO
    }

    fn pace_on(&self, kind: &Entry) -> u16 {
        if self.flies() {
            return FULL_PACE;
        } else if self.speeds.iter().all(|speed| speed.terrain == Ref::NONE) {
            return FULL_PACE * u16::from(kind.like.is_walkable());
        }
        let speed = self.speeds.iter().rfind(|speed| speed.terrain == Ref::new(&kind.name));
        let factor = speed.map(|speed| speed.factor).filter(|&factor| factor > Fixed::ZERO);
        let pace = |factor| Fixed::round_to_int(factor * Fixed::from_int(FULL_PACE.into()));
        factor.map_or(0, |factor| pace(factor).max(1) as u16)
    }
}

pub(super) fn install(game: &mut Builder) {
    game.table::<MovementClass>();
    for place in 0..MovementClass::default().speeds.len() {
        game.limit::<MovementClass, _>(&format!("speeds[{place}].factor"), Fixed::ZERO..=fx!(16));
    }
    for (field, highest) in [
        ("max_slope", ANY_SLOPE),
        ("slope_drag", fx!(100)),
        ("altitude", MAX_RANGE),
        ("acceleration", MAX_SPEED * fx!(40)),
        ("turning_radius", MAX_RANGE),
    ] {
        game.limit::<MovementClass, _>(field, Fixed::ZERO..=highest);
    }
}

/// What the ground is to a movement class.
#[derive(Clone, PartialEq, Eq)]
pub(crate) struct Gait {
    /// 0 for units without a class. Classes to which all ground is the same share a number.
    pub(crate) number: u32,
    pub(crate) flies: bool,
    /// Its greatest pace.
    pub(crate) fastest: u16,
    /// Whether each of its paces is either 0 or the greatest.
    pub(crate) is_uniform: bool,
    /// On level ground, by the code of the kind.
    pub(super) paces: [u16; 256],
    /// The square of its steepest slope, if it has one. Slopes are in the unit of heights.
    steepest: Option<i64>,
    drag: i64,
}

impl Gait {
    fn new(class: &MovementClass, legend: &Legend) -> Self {
        let (paces, flies) = (legend.table(|kind| class.pace_on(kind)), class.flies());
        let fastest = paces.into_iter().max().unwrap_or(0);
        let narrow = |number: Fixed| number.raw() >> (32 - LEVEL_BITS);
        let steepest = (class.max_slope < ANY_SLOPE && !flies)
            .then(|| (narrow(class.max_slope) + ROUNDING).pow(2));
        let drag = if flies { 0 } else { narrow(class.slope_drag) };
        let is_uniform = drag == 0 && paces.iter().all(|&pace| pace == 0 || pace == fastest);
        Self { number: 0, flies, fastest, is_uniform, paces, steepest, drag }
    }

    #[inline]
    pub(super) fn feels_slopes(&self) -> bool {
        self.steepest.is_some() || self.drag != 0
    }

    /// What is left of a pace on ground that rises by so much in a metre along each axis.
    #[inline]
    pub(super) fn on_slope(&self, pace: u16, rises: [u32; 2]) -> u16 {
        let square: i64 = rises.map(|rise| i64::from(rise).pow(2)).iter().sum();
        if pace == 0 || self.steepest.is_some_and(|steepest| square > steepest) {
            return 0;
        } else if self.drag == 0 {
            return pace;
        }
        let divisor = (1 << LEVEL_BITS) + ((self.drag * square.isqrt()) >> LEVEL_BITS);
        ((i64::from(pace) << LEVEL_BITS) / divisor).max(1) as u16
    }
}

pub(super) type ClassRow<'a> = (Ref<MovementClass>, &'a MovementClass);

/// Those of all of a game's classes.
pub(super) struct Gaits {
    distinct: Vec<Gait>,
    /// Each class's key and number, by key.
    numbers: Vec<(u64, usize)>,
}

impl Gaits {
    pub(super) fn new(classes: &[ClassRow<'_>], legend: &Legend) -> Self {
        let mut distinct = vec![Gait::new(&MovementClass::default(), legend)];
        let mut numbers = Vec::new();
        for (row, class) in classes {
            let gait = Gait::new(class, legend);
            let same = distinct.iter().position(|other| *other == gait);
            numbers.push((row.key().0, same.unwrap_or(distinct.len())));
            distinct.extend(same.is_none().then_some(gait));
        }
        distinct.iter_mut().zip(0..).for_each(|(gait, number)| gait.number = number);
        numbers.sort_unstable();
        Self { distinct, numbers }
    }

    #[inline]
    pub(super) fn get(&self, class: Ref<MovementClass>) -> &Gait {
        let found = self.numbers.binary_search_by_key(&class.key().0, |&(key, _)| key);
        &self.distinct[found.map_or(0, |found| self.numbers[found].1)]
    }
}
