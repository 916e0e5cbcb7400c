//! The match, and what a scenario declares: its variables, regions, timers and triggers.

use samestep_core::{Player, Presence};
use samestep_scenario::{TriggerValue, Victory, Vocabulary};

use super::arguments::name;
use super::{Answer, Arguments, Host, Operation, give, reads, writes};
use crate::limits::STEP;
use crate::wire::Value;

pub(super) const OPERATIONS: &[Operation] = &[
    reads("tick", 0, |host, _| give(host.tick.tick())),
    reads("match", 0, describe_match),
    reads("player", 1, describe_player),
    reads("allied", 2, |host, [a, b, ..]| {
        give(host.tick.are_allies(host.player(a)?, host.player(b)?))
    }),
    reads("region", 1, |host, [region, ..]| {
        give(host.shown(TriggerValue::Region(host.area(region)?)))
    }),
    reads("variable", 2, |host, [variable, player, ..]| {
        let value = Vocabulary::variable(host.tick, name(variable)?, host.player(player)?)?;
        give(host.shown(value))
    }),
    writes("setVariable", 3, set_variable),
    writes("message", 2, |host, [text, to, ..]| {
        let (text, to) = (text.text()?, to.given().map(|to| host.seated(to)).transpose()?);
        host.spend(500 * STEP)?;
        Vocabulary::message(host.tick, text, to);
        give(())
    }),
    writes("victory", 1, |host, [winner, ..]| {
        let winner = host.player(winner)?;
        Vocabulary::victory(host.tick, winner);
        give(())
    }),
    reads("timeLeft", 1, |host, [timer, ..]| {
        give(
            Vocabulary::timer_due(host.tick, name(timer)?)?
                .map(|due| due.saturating_sub(host.tick.tick())),
        )
    }),
    writes("startTimer", 3, |host, [timer, ticks, repeats, _]| {
        let (ticks, repeats) =
            (ticks.count()?.max(1), repeats.given().map_or(Ok(false), Value::truth)?);
        let due = host.tick.tick().saturating_add(ticks);
        give(Vocabulary::set_timer(host.tick, name(timer)?, due, if repeats { ticks } else { 0 })?)
    }),
    writes("stopTimer", 1, |host, [timer, ..]| {
        give(Vocabulary::set_timer(host.tick, name(timer)?, 0, 0)?)
    }),
    reads("trigger", 1, |host, [trigger, ..]| {
        let (is_enabled, runs) = Vocabulary::trigger(host.tick, name(trigger)?)?;
        give(Value::Record(vec![("enabled", is_enabled.into()), ("runs", runs.into())]))
    }),
    writes("enable", 1, |host, [trigger, ..]| {
        give(Vocabulary::enable(host.tick, name(trigger)?, true)?)
    }),
    writes("disable", 1, |host, [trigger, ..]| {
        give(Vocabulary::enable(host.tick, name(trigger)?, false)?)
    }),
];

fn describe_match(host: &mut Host<'_, '_>, _: Arguments<'_>) -> Answer {
    let victory = *host.tick.singleton::<Victory>();
    give(Value::Record(vec![
        ("tickRate", host.tick.tick_rate().into()),
        ("players", host.tick.players().collect()),
        ("decided", victory.is_decided.get().into()),
        ("winners", victory.winners().collect()),
        ("lastMessage", Vocabulary::last_message(host.tick).into()),
    ]))
}

fn describe_player(host: &mut Host<'_, '_>, [player, ..]: Arguments<'_>) -> Answer {
    let player: Player = host.seated(player)?;
    give(Value::Record(vec![
        ("team", u32::from(host.tick.team(player)).into()),
        ("present", (host.tick.presence(player) == Presence::PRESENT).into()),
        ("won", host.tick.singleton::<Victory>().has_won(player).into()),
    ]))
}

fn set_variable(host: &mut Host<'_, '_>, [variable, value, player, _]: Arguments<'_>) -> Answer {
    let (variable, player) = (name(variable)?, host.player(player)?);
    let old = Vocabulary::variable(host.tick, variable, player)?;
    let new = host.like(&old, value).map_err(|cause| format!("`{variable}`: {cause}"))?;
    let steps = Vocabulary::set_variable(host.tick, variable, player, new)?;
    give(host.spend_each(steps, STEP)?)
}
