//! How a unit follows its route: by a flow field, or from corner to corner.

use samestep_core::math::{Fixed, Vector2};
use samestep_core::{Audience, Bool, Builder, Entity, View, enumeration, fx, record};

use super::flows::Fields;
use super::journey::{Journey, TOLERANCE, narrow, widen};
use super::trail::Trail;
use crate::crowd::Agent;
use crate::ground::{Field, Ground, Layer};
use crate::length::with_length;
use crate::navigation::{Navigation, Walker};

/// How far outside its group's ground a unit starts to look for its own place, in metres.
const LOOKOUT: Fixed = fx!(24);
/// The same where a straight way may be the slower one.
const CLOSE: Fixed = fx!(3);
/// How much of a straight way a unit keeps checking, in metres.
const GLANCE: Fixed = fx!(32);

enumeration! {
    /// How a unit finds its way at the moment.
    pub(crate) struct Leg: u8 {
        /// It has nowhere to go.
        ENDED = 0,
        /// Straight to its place.
        STRAIGHT = 1,
        /// Along a flow field.
        FIELD = 2,
        /// It waits for a search from where it is.
        LOST = 3,
        /// To the next corner of its [`Trail`].
        CORNERS = 4,
    }
}

record! {
    /// The route of a unit's [`Journey`]. A unit has both or neither.
    pub(crate) struct Way = "rts.way" {
        /// The order's own point. The journey's goal is the nearest that the unit can reach.
        pub(super) asked: Vector2,
        /// What its team knew of the ground when the way was found.
        pub(super) stamp: u32,
        /// The place of its flow in the world's list, from 1, or 0.
        pub(super) flow: u16,
        /// The class, player and size that the way was found for.
        pub(super) class: u16,
        pub(super) player: u8,
        pub(super) size: u8,
        pub(super) leg: Leg,
        /// Which of its trail's corners it makes for.
        pub(super) corner: u8,
        /// It is near the end of a stage.
        pub(super) wants_next: Bool,
        /// Its group is worth a flow field, even if it sees its place.
        pub(super) is_grouped: Bool,
        /// Its group's field has led it as far as it can.
        pub(super) is_alone: Bool,
        spare: u8,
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

/// What one unit's route is read from.
#[derive(Clone, Copy, Default)]
pub(super) struct Paths<'a> {
    /// As the unit's team knows it.
    pub(super) ground: Option<&'a Ground>,
    /// With the layer whose nodes it is for.
    field: Option<(&'a Field, &'a Layer)>,
    trail: Option<Trail>,
    dt: Fixed,
}

/// Finds each unit's [`Paths`] in a system after the plan. A parallel one must look up [`Trail`].
pub(super) struct PathsFinder<'a> {
    navigation: &'a Navigation,
    fields: &'a Fields,
    /// The last that it found, and the ground, flow and size that they are for. A group's units come in a row.
    last: (Paths<'a>, Option<(Walker, u16, u8)>),
}

impl<'a> PathsFinder<'a> {
    pub(super) fn new(navigation: &'a Navigation, fields: &'a Fields, dt: Fixed) -> Self {
        Self { navigation, fields, last: (Paths { dt, ..Paths::default() }, None) }
    }

    #[inline(always)]
    pub(super) fn of(&mut self, view: &View<'_>, unit: Entity, way: &Way) -> &Paths<'a> {
        let ((paths, last), key) = (&mut self.last, Some((way.walker(), way.flow, way.size)));
        if *last != key {
            *last = key;
            paths.ground = self.navigation.known(way.walker());
            let field = self.fields.get(way.flow).zip(paths.ground);
            paths.field = field.map(|(field, ground)| (field, ground.layer(way.size)));
        }
        paths.trail = if way.leg == Leg::CORNERS { view.get(unit).copied() } else { None };
        paths
    }
}

impl Paths<'_> {
    /// Whether the unit is quicker on some ground than on other, so that its exact line matters.
    #[inline]
    pub(super) fn varies(&self) -> bool {
        self.ground.is_some_and(|ground| !ground.is_uniform())
    }

    #[inline(always)]
    fn field_direction(&self, at: Vector2) -> Option<([i32; 2], bool)> {
        let (field, layer) = self.field?;
        field.direction(layer.node_at(at))
    }

    /// Whether no wall lies between the agent and `point`.
    pub(super) fn sees(&self, agent: &Agent, point: Vector2) -> bool {
        self.ground.is_none_or(|ground| ground.is_way_clear(agent.position, point, agent.radius))
    }

    fn can_go_on_to(&self, agent: &Agent, point: Vector2) -> bool {
        let is_near = agent.position.is_within(point, GLANCE);
        self.sees(agent, if is_near { point } else { agent.position.move_towards(point, GLANCE) })
    }

    fn is_straight_best(&self, agent: &Agent, point: Vector2) -> bool {
        self.ground.is_none_or(|it| it.is_straight_best(agent.position, point, agent.radius))
    }
}

pub(super) fn install(game: &mut Builder) {
    game.component::<Way>();
    game.present::<Way>(Audience::Private);
    game.component::<Trail>();
    game.present::<Trail>(Audience::Private);
    game.on_migrate(super::MODULE, |tick, _| {
        tick.visit::<&Journey>(|tick, unit| {
            if let Some(journey) = tick.get::<Journey>(unit).filter(|_| !tick.has::<Way>(unit)) {
                tick.add(unit, Way::new(journey.goal, Leg::LOST));
            }
        });
    });
}

impl Way {
    pub(super) fn new(asked: Vector2, leg: Leg) -> Self {
        Self { asked, leg, ..Self::default() }
    }

    #[inline]
    pub(super) fn walker(&self) -> Walker {
        Walker { class: self.class, player: self.player }
    }

    /// Makes it a way for that unit, on the ground as its team knows it at present.
    pub(super) fn set_walker(&mut self, walker: Walker, size: u8, navigation: &Navigation) {
        (self.class, self.player, self.size) = (walker.class, walker.player, size);
        self.stamp = navigation.stamp(walker);
    }

    /// Whether it leads straight to the unit's place.
    #[inline]
    pub(super) fn is_straight(&self) -> bool {
        self.leg == Leg::STRAIGHT
    }

    /// Where to head in this tick. A unit that `glances` also checks what is in sight.
    #[inline(always)]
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
        let course = match (self.leg, &paths.trail) {
            (Leg::ENDED, _) => return Course::Ended,
            (Leg::STRAIGHT, _) => return Course::Toward(journey.place),
            (Leg::FIELD, _) => self.follow_field(agent, journey, paths),
            (Leg::CORNERS, Some(trail)) => self.follow_trail(agent, journey, paths, trail, glances),
            _ => None,
        };
        course.unwrap_or_else(|| {
            self.leg = Leg::LOST;
            Course::Unknown
        })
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
        let trail = paths.trail.as_ref();
        let corners = trail.into_iter().flat_map(|trail| trail.corners(self.corner));
        let leads_to_place = self.is_straight() || trail.is_some_and(Trail::is_last);
        for corner in corners.chain(leads_to_place.then_some(journey.place)) {
            let next = at.move_towards(corner, left);
            left = (left - next.distance(std::mem::replace(&mut at, next))).max(Fixed::ZERO);
        }
        for _ in 0..if self.leg == Leg::FIELD { 2 * metres } else { 0 } {
            let Some((direction, _)) = paths.field_direction(at) else { break };
            at += widen(with_length(direction, 1 << 15));
        }
        at
    }

    #[inline(always)]
    fn follow_field(&mut self, agent: &Agent, journey: &Journey, paths: &Paths) -> Option<Course> {
        let Some((direction, is_near)) = paths.field_direction(agent.position) else {
            // It is at the goal and cannot see its place, or it has left the field.
            self.is_alone = agent.position.is_within(journey.goal, fx!(2)).into();
            return None;
        };
        self.wants_next = is_near.into();
        Some(Course::Along(direction))
    }

    fn follow_trail(
        &mut self,
        agent: &Agent,
        journey: &Journey,
        paths: &Paths,
        trail: &Trail,
        glances: bool,
    ) -> Option<Course> {
        let (at, mut corners) = (agent.position, trail.corners(self.corner));
        let corner = corners.next()?;
        // Within this of a corner a unit would brake.
        let near = (agent.top_speed * fx!(0.2)).max(Fixed::HALF);
        let Some(after) = corners.next().or(trail.is_last().then_some(journey.place)) else {
            self.wants_next = at.is_within(corner, trail.lead() + near).into();
            return (!glances || paths.can_go_on_to(agent, corner))
                .then_some(Course::Toward(corner));
        };
        // Where speeds vary, cutting a corner may lead over slow ground. So the unit goes right up
        // to it, and uses the rest of that tick's step on the way beyond.
        let (is_exact, step) = (paths.varies(), agent.top_speed * paths.dt);
        let is_at_corner = at.is_within(corner, if is_exact { step } else { near });
        let beyond = (is_exact && is_at_corner)
            .then(|| corner.move_towards(after, step - at.distance(corner)))
            .filter(|&beyond| beyond != at);
        // A crowd may keep it off the corner itself, or carry it past.
        let is_beside = || {
            let pace = || agent.velocity.dot((corner - at).with_length(Fixed::ONE));
            (at.is_within(corner, near + agent.radius * fx!(3))
                || (at - corner).dot(after - corner) > Fixed::ZERO)
                && (!is_exact || pace() < agent.velocity.length() * fx!(0.9) || pace() < step)
        };
        let looks = glances || is_exact && at.is_within(corner, near);
        let turns = at.is_within(corner, TOLERANCE)
            || is_at_corner && paths.sees(agent, beyond.unwrap_or(after))
            || looks && is_beside() && paths.sees(agent, after)
            || glances && paths.is_straight_best(agent, after);
        let along = |point| Some(narrow(point - at)).filter(|&it| it != [0; 2]).map(Course::Along);
        if !turns {
            let course = along(corner).filter(|_| is_exact && !is_at_corner);
            return (!glances || paths.can_go_on_to(agent, corner))
                .then_some(course.unwrap_or(Course::Toward(corner)));
        }
        self.corner += 1;
        if trail.corners(self.corner).next().is_none() {
            self.leg = Leg::STRAIGHT;
        }
        Some(beyond.and_then(along).unwrap_or(Course::Toward(after)))
    }

    #[inline(never)]
    fn look_around(&mut self, agent: &Agent, journey: &Journey, paths: &Paths) {
        let is_within = |beyond| {
            agent.position.is_within(journey.goal, Fixed::from_int(journey.spread.into()) + beyond)
        };
        match self.leg {
            Leg::FIELD if is_within(CLOSE) && paths.sees(agent, journey.place) => {
                (self.leg, self.wants_next) = (Leg::STRAIGHT, false.into());
            }
            Leg::FIELD
                if !is_within(CLOSE)
                    && is_within(LOOKOUT)
                    && paths.is_straight_best(agent, journey.place) =>
            {
                (self.leg, self.wants_next) = (Leg::STRAIGHT, false.into());
            }
            Leg::STRAIGHT if !paths.can_go_on_to(agent, journey.place) => {
                self.leg = if self.flow == 0 { Leg::LOST } else { Leg::FIELD };
            }
            _ => {}
        }
    }
}
