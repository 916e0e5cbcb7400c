//! Finds triggers that are valid, but can never fire in this match.

use samestep_core::math::{Fixed, Vector2};

use super::{Checker, declared_name, declared_region};
use crate::text::Fault;
use crate::triggers::program::Event;
use crate::triggers::syntax::{Checked, Label, Tree};
use crate::triggers::value::Region;
use crate::units::OrderTarget;

impl Checker<'_> {
    /// Refuses a region that has no point on the map.
    pub(crate) fn require_regions_on_map(&self) -> Checked<()> {
        let Some(ground) = self.bounds else { return Ok(()) };
        let Vector2 { x: width, y: height } = ground.high - ground.low;
        for declaration in self.outline.regions {
            let (name, region) = declared_region(declaration)?;
            let touches = match region {
                Region::Circle(circle) => circle.overlaps_box(ground),
                Region::Box(area) => area.overlaps(ground),
            };
            if !touches {
                let text = name.name()?;
                return name
                    .refuse(format!("`{text}` is outside the map, which is {width} by {height}"));
            }
        }
        Ok(())
    }

    /// Each trigger that waits for a set tick: the first such tick, and where that is written.
    pub(crate) fn first_ticks(&self) -> impl Iterator<Item = (u32, usize, &str)> {
        let triggers = self.outline.triggers.iter().zip(&self.program.triggers);
        triggers.filter_map(|(declaration, trigger)| {
            let (Event::Tick(tick) | Event::Every(tick)) = trigger.event else { return None };
            Some((tick, declaration.children[1].at, declared_name(declaration).ok()?))
        })
    }

    /// Warnings about constant arguments that make an action or an expression useless.
    pub(crate) fn warnings(&self) -> Vec<Fault> {
        let mut warnings = Vec::new();
        for trigger in self.outline.triggers {
            trigger.walk(&mut |tree| {
                let warning = self.warning(tree);
                warnings.extend(warning.map(|(part, cause)| Fault::new(part.at, cause)));
            });
        }
        warnings
    }

    fn warning<'t>(&self, tree: &'t Tree) -> Option<(&'t Tree, &'static str)> {
        let is_off_map =
            |at| self.bounds.zip(constant_point(at)).is_some_and(|(map, at)| !map.contains(at));
        let farthest = self.units.map_or(Fixed::MAX, |units| units.farthest());
        let is_too_far =
            |at| constant_point(at).is_some_and(|at| at.x.abs().max(at.y.abs()) > farthest);
        let goes_to_point = |verb: &str| {
            let verbs = self.units.and_then(|units| units.order_verbs(self.game).ok());
            verbs.unwrap_or_default().contains(&(verb, OrderTarget::Point))
        };
        let is_per_player = |name: &Tree| {
            name.name()
                .is_ok_and(|name| self.variables.get(name).is_some_and(|it| it.is_per_player))
        };
        let (Label::Form(name) | Label::Call(name)) = &tree.label else { return None };
        match (name.as_str(), &tree.children[..]) {
            ("spawn", [count, ..]) if is_below_one(count) => Some((count, "this spawns no units")),
            ("enters" | "leaves" | "dies", _) if self.units.is_none() => {
                Some((tree, "this game has no units, so this never happens"))
            }
            (verb @ "spawn", [_, _, _, at, ..]) | (verb, [at])
                if (is_off_map(at) || is_too_far(at))
                    && (verb == "spawn" || goes_to_point(verb)) =>
            {
                Some((
                    at,
                    match self.bounds {
                        Some(_) => {
                            "this point is outside the map, so the nearest free ground stands for it"
                        }
                        None => {
                            "this point is farther out than a unit can be, so the world's edge stands for it"
                        }
                    },
                ))
            }
            ("message", [_, player]) | ("set", [_, _, player]) if is_nobody(player) => {
                Some((player, "this is no player, so the action does nothing"))
            }
            ("at", [name, player]) if is_per_player(name) && is_nobody(player) => {
                Some((player, "this is no player, so it has no value here"))
            }
            ("at", [_, place]) if is_below_one(place) => {
                Some((place, "units are counted from 1, so this is no unit"))
            }
            ("slice", [_, from, _]) if is_below_one(from) => {
                Some((from, "text is counted from 1, so this slice is empty"))
            }
            ("for", [_, _, from, to])
                if constant(to).is_some() && constant(from) > constant(to) =>
            {
                Some((from, "a loop counts upwards, so this one never runs"))
            }
            _ => None,
        }
    }

    /// Refuses a trigger that waits for a tick after `last_tick`, among those written before the
    /// place `end`.
    pub(crate) fn require_ticks_within(&self, last_tick: u32, end: usize) -> Checked<()> {
        for (declaration, trigger) in self.outline.triggers.iter().zip(&self.program.triggers) {
            if let Event::Tick(tick) = trigger.event
                && tick > last_tick
                && declaration.at < end
            {
                let cause = format!("{tick} is after the match ends, as `ticks` is {last_tick}");
                return declaration.children[1].children[0].refuse(format!("tick {cause}"));
            }
        }
        Ok(())
    }
}

fn constant(tree: &Tree) -> Option<Fixed> {
    if let Label::Number(number) = tree.label { Some(number) } else { None }
}

fn constant_point(tree: &Tree) -> Option<Vector2> {
    let ("point", [x, y]) = tree.call() else { return None };
    Some(Vector2::new(constant(x)?, constant(y)?))
}

fn is_below_one(tree: &Tree) -> bool {
    constant(tree).is_some_and(|number| number < Fixed::ONE)
}

fn is_nobody(tree: &Tree) -> bool {
    match tree.call() {
        ("player", [seat]) => is_below_one(seat),
        _ => is_below_one(tree) || matches!(tree.name(), Ok("nobody")),
    }
}
