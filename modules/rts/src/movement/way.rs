//! How a unit follows its route: by a flow field, or from corner to corner.

use samestep_core::math::{Fixed, Vector2};
use samestep_core::{Builder, enumeration, record};

use super::journey::{Journey, TOLERANCE, widen};
use super::routes::Fields;
use crate::crowd::Agent;
use crate::ground::Ground;
use crate::length::with_length;

/// How far outside its group's ground a unit starts to look for its own place, in metres.
const LOOKOUT: Fixed = Fixed::from_int(24);

enumeration! {
    /// How a unit finds its way at the moment.
    pub(crate) struct Leg: u8 {
        /// It has nowhere to go.
        ENDED = 0,
        /// Straight to its place.
        STRAIGHT = 1,
        /// Along its group's flow field.
        FIELD = 2,
        /// It waits for a search from where it is.
        LOST = 3,
        /// To `corners[0]`, while it waits for a search from there.
        CORNER = 4,
        /// To `corners[0]`, until it sees `corners[1]`.
        CORNERS = 5,
    }
}

record! {
    /// The route of a unit's [`Journey`]. A unit has both or neither.
    pub(crate) struct Way = "rts.way" {
        pub(super) corners: [Vector2; 2],
        pub(super) leg: Leg,
        /// The slot of the group's flow field, from 1, or 0.
        pub(super) route: u8,
        /// The size of unit that the way was found for.
        pub(super) size: u8,
        spare: [u8; 5],
    }
}

/// Where a route leads from where its unit is.
#[derive(Clone, Copy)]
pub(super) enum Course {
    /// Straight to a point, slowing down so as not to pass it.
    Toward(Vector2),
    /// At full speed in a direction, of any length but zero.
    Along([i32; 2]),
    /// The route is not known yet.
    Unknown,
    /// Nowhere: the journey is over.
    Ended,
}

/// What routes are read from.
#[derive(Clone, Copy)]
pub(super) struct Paths<'a> {
    pub(super) ground: Option<&'a Ground>,
    pub(super) fields: &'a Fields,
}

impl Paths<'_> {
    /// Whether no wall lies between the agent and `point`.
    pub(super) fn sees(&self, agent: &Agent, point: Vector2) -> bool {
        self.ground.is_none_or(|ground| ground.is_way_clear(agent.position, point, agent.radius))
    }
}

pub(super) fn install(game: &mut Builder) {
    game.component::<Way>();
    game.present::<Way>(samestep_core::Audience::Private);
    game.on_migrate(super::MODULE, |tick, _| {
        tick.visit::<&Journey>(|tick, unit| {
            if !tick.has::<Way>(unit) {
                tick.add(unit, Way::new(Leg::LOST, 0));
            }
        });
    });
}

impl Way {
    pub(super) fn new(leg: Leg, size: u8) -> Self {
        Self { leg, size, ..Self::default() }
    }

    /// Whether it leads straight to the unit's place.
    #[inline]
    pub(super) fn is_straight(&self) -> bool {
        self.leg == Leg::STRAIGHT
    }

    /// Where to head in this tick. A unit that `glances` also checks what is in sight.
    #[inline]
    pub(super) fn course(
        &mut self,
        agent: &Agent,
        journey: &Journey,
        paths: &Paths,
        glances: bool,
    ) -> Course {
        if glances {
            self.look_around(agent, journey, paths);
        }
        match self.leg {
            Leg::ENDED => Course::Ended,
            Leg::STRAIGHT => Course::Toward(journey.place),
            Leg::FIELD => match self.field_direction(agent.position, paths) {
                None => Course::Unknown,
                // It is at the goal and cannot see its place, or it has been cut off.
                Some([0, 0]) => {
                    (self.leg, self.route) = (Leg::LOST, 0);
                    Course::Unknown
                }
                Some(direction) => Course::Along(direction),
            },
            Leg::LOST => Course::Unknown,
            _ => {
                if self.leg == Leg::CORNERS && agent.position.is_within(self.corners[0], TOLERANCE)
                {
                    self.turn_corner(journey);
                }
                Course::Toward(self.corners[0])
            }
        }
    }

    /// The point about `metres` further along the route, or the last one that is known.
    pub(super) fn ahead(
        &self,
        agent: &Agent,
        journey: &Journey,
        paths: &Paths,
        metres: i32,
    ) -> Vector2 {
        let (mut at, mut left) = (agent.position, Fixed::from_int(metres));
        let corners = match self.leg {
            Leg::STRAIGHT => std::slice::from_ref(&journey.place),
            Leg::CORNER => &self.corners[..1],
            Leg::CORNERS => &self.corners,
            _ => &[],
        };
        for &corner in corners {
            let next = at.move_towards(corner, left);
            left = (left - next.distance(std::mem::replace(&mut at, next))).max(Fixed::ZERO);
        }
        for _ in 0..if self.leg == Leg::FIELD { 2 * metres } else { 0 } {
            at += widen(with_length(self.field_direction(at, paths).unwrap_or_default(), 1 << 15));
        }
        at
    }

    #[inline]
    fn field_direction(&self, at: Vector2, paths: &Paths) -> Option<[i32; 2]> {
        let (ground, field) = paths.ground.zip(paths.fields.ready(self.route))?;
        let layer = ground.layer(self.size);
        Some(field.direction(layer, layer.node_at(at)))
    }

    fn look_around(&mut self, agent: &Agent, journey: &Journey, paths: &Paths) {
        let sees = |point| paths.sees(agent, point);
        match self.leg {
            Leg::FIELD => {
                let lookout = Fixed::from_int(journey.spread.into()) + LOOKOUT;
                if agent.position.is_within(journey.goal, lookout) && sees(journey.place) {
                    self.leg = Leg::STRAIGHT;
                }
            }
            Leg::STRAIGHT if !sees(journey.place) => {
                self.leg = if self.route == 0 { Leg::LOST } else { Leg::FIELD };
            }
            Leg::CORNERS if sees(self.corners[1]) => self.turn_corner(journey),
            Leg::CORNER | Leg::CORNERS if !sees(self.corners[0]) => self.leg = Leg::LOST,
            _ => {}
        }
    }

    fn turn_corner(&mut self, journey: &Journey) {
        self.corners[0] = self.corners[1];
        self.leg = if self.corners[0] == journey.place { Leg::STRAIGHT } else { Leg::CORNER };
    }
}
