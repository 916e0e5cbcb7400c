//! Has units answer fire, and call the friends around them.

use samestep_core::math::{Fixed, Transform};
use samestep_core::{Audience, Builder, Entity, Setting, Tick, View, fx};

use super::aim::{Aim, Provoked};
use super::choice::Chooser;
use super::damage::Damage;
use super::hunter::{Hunter, Shooter};
use super::marks::{Mark, bit, lot, narrow};
use super::mounts::weapons_of;
use super::planning::Candidate;
use super::targets::Targets;
use crate::limits::MAX_COOLDOWN;
use crate::navigation::Navigation;

const ANSWER_SECONDS: Setting<Fixed> = Setting::new("rts.combat.answer_seconds");
const HELP_RADIUS: Setting<Fixed> = Setting::new("rts.combat.help_radius");

pub(super) fn install(game: &mut Builder) {
    let answer = "For how many seconds a unit goes for an attacker beyond its lookout; 0 for never";
    game.setting("rts.combat.answer_seconds", fx!(6), Fixed::ZERO..=MAX_COOLDOWN, answer);
    let help = "Within how many metres of a hurt unit's centre its friends answer the fire too";
    game.setting("rts.combat.help_radius", fx!(5), Fixed::ZERO..=fx!(64), help);
    super::component::<Provoked>(game, Audience::Allies);
}

/// `blows` are the tick's, sorted by target and then with the largest first. `answers` is working
/// memory.
pub(super) fn raise(tick: &mut Tick<'_>, blows: &[Damage], answers: &mut Vec<Answer>) {
    let now = tick.tick();
    tick.visit::<&Provoked>(|tick, unit| {
        let is_angry =
            tick.get::<Aim>(unit).is_some_and(|aim| aim.seeks() && !aim.target.is_null());
        if !is_angry || tick.get::<Provoked>(unit).is_some_and(|it| it.end_tick <= now) {
            tick.remove::<Provoked>(unit);
        }
    });
    let ticks = (tick.setting(ANSWER_SECONDS) * tick.tick_rate() as i32).round_to_int() as u32;
    if ticks == 0 {
        return;
    }
    answers.clear();
    let (targets, navigation) = (tick.cache::<Targets>(), tick.cache::<Navigation>());
    let alarm = Alarm { view: tick, targets: &targets, navigation: &navigation };
    let radius = narrow(tick.setting(HELP_RADIUS));
    for blows in blows.chunk_by(|a, b| a.target == b.target) {
        alarm.call(blows, radius, answers);
    }
    answers.sort_unstable();
    answers.dedup_by_key(|answer| answer.unit);
    for &Answer { unit, attacker, .. } in answers.iter() {
        if let Some(aim) = tick.get_mut::<Aim>(unit) {
            aim.target = attacker;
            tick.add(unit, Provoked { end_tick: now.saturating_add(ticks) });
        }
    }
}

/// Whether a unit that would answer fire can do nothing about `attacker`, and has no other fight.
/// Only a system that runs after the tick's survey may ask.
pub(crate) fn is_helpless(view: &View<'_>, unit: Entity, attacker: Entity) -> bool {
    let is_busy = |aim: &Aim| !aim.seeks() || !aim.target.is_null() && aim.shortfall <= Fixed::ZERO;
    if view.get(unit).is_some_and(is_busy) || view.setting(ANSWER_SECONDS) == Fixed::ZERO {
        return false;
    }
    let (targets, navigation) = (&*view.cache::<Targets>(), &*view.cache::<Navigation>());
    let Some((at, mark)) = view.get(unit).zip(targets.get(attacker)) else { return true };
    let shooter = Shooter::new(view, targets, unit, at);
    !weapons_of(view, unit).any(|(weapon, _)| {
        let hunter = &Hunter::new(view, shooter, weapon, weapon.lookout);
        let chooser = Chooser { view, targets, navigation, hunter, judge: None };
        chooser.priority_of(attacker, mark).is_some()
            && (hunter.is_in_range(shooter.gap(targets, mark)) || chooser.can_reach(mark))
    })
}

/// A unit that would go for an attacker. Of several it takes the nearest.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Answer {
    unit: Entity,
    gap: i32,
    lot: u32,
    attacker: Entity,
}

struct Alarm<'a> {
    view: &'a View<'a>,
    targets: &'a Targets,
    navigation: &'a Navigation,
}

impl Alarm<'_> {
    /// Adds those who answer the blows on one victim.
    fn call(&self, blows: &[Damage], radius: i32, answers: &mut Vec<Answer>) {
        let (Self { view, targets, .. }, victim) = (self, blows[0].target);
        let owner = view.owner(victim);
        // An attacker that the team does not see gets no answer, which would give it away.
        let mut attackers = (blows.iter().filter(|blow| blow.amount > Fixed::ZERO))
            .filter_map(|blow| Some((blow.source, targets.get(blow.source)?)));
        let attacker = attackers.find(|(_, mark)| mark.prey_of & bit(owner) != 0);
        let Some((attacker, hurt)) = attacker.zip(targets.get(victim)) else { return };
        answers.extend(self.answer(victim, attacker));
        if radius == 0 {
            return;
        }
        targets.around(targets.aim_point(hurt, attacker.1.at), radius, |friend, mark| {
            let may_be_friend = mark.prey_of & bit(owner) == 0 && friend != victim;
            let is_free = |aim: &Aim| aim.target.is_null() || aim.target == attacker.0;
            if may_be_friend
                && view.get::<Aim>(friend).is_some_and(is_free)
                && view.are_allies(owner, view.owner(friend))
            {
                answers.extend(self.answer(friend, attacker));
            }
        });
    }

    fn answer(&self, unit: Entity, attacker: (Entity, &Mark)) -> Option<Answer> {
        let Self { view, targets, navigation } = *self;
        let aim = view.get::<Aim>(unit).filter(|aim| aim.seeks())?;
        let is_renewal = aim.target == attacker.0 && view.has::<Provoked>(unit);
        let is_armed = view.has::<Aim>(aim.target);
        // One that is hitting back at somebody goes on with that.
        if is_armed && aim.shortfall <= Fixed::ZERO && !is_renewal {
            return None;
        }
        let current = targets.get(aim.target).filter(|_| aim.target != attacker.0);
        let shooter = Shooter::new(view, targets, unit, view.get::<Transform>(unit)?);
        let gap = shooter.gap(targets, attacker.1);
        let answers = weapons_of(view, unit).any(|(weapon, slot)| {
            let hunter = &Hunter::new(view, shooter, weapon, weapon.lookout);
            let judge = |target, priority| {
                let candidate = Candidate { shooter: unit, target, weapon: slot, priority };
                candidate.judged(view).map(i64::from)
            };
            let chooser = Chooser { view, targets, navigation, hunter, judge: Some(&judge) };
            let Some(priority) = chooser.priority_of(attacker.0, attacker.1) else { return false };
            let is_busy = match current {
                Some(mark) if is_armed => {
                    chooser.is_at_hand(mark)
                        || chooser.can_reach(mark) && !chooser.is_at_hand(attacker.1)
                }
                Some(mark) => chooser.priority_of(aim.target, mark) > Some(priority),
                // It will find the attacker by itself, and keep it in sight.
                None => gap <= hunter.lookout && !is_renewal && chooser.is_at_hand(attacker.1),
            };
            !is_busy && (hunter.is_in_range(gap) || chooser.can_reach(attacker.1))
        });
        let lot = lot(view.setup().seed() ^ u64::from(unit.index()) << 32, attacker.0);
        answers.then_some(Answer { unit, gap, lot, attacker: attacker.0 })
    }
}
