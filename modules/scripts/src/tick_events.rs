//! What has happened in a tick, and what each callback is told of it.

use samestep_core::config::Key;
use samestep_core::{Definition, Entity, Kind, Player, Presence, RawType, Subject, Tick, View};
use samestep_scenario::{Vocabulary, units_of};

use crate::host::read;
use crate::regions::{self, Move};
use crate::state::{Awaited, Counters, TimerName, Watch, all, unpadded};
use crate::wire::Value;

/// What has happened besides events.
#[derive(Default)]
pub(crate) struct TickEvents {
    moves: Vec<Move>,
    departures: Vec<Player>,
}

/// A unit that has gone through a region must enter it first, so it leaves in a second round.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Round {
    First,
    Passers,
}

impl TickEvents {
    pub(crate) fn gather(tick: &mut Tick<'_>, game: &Definition) -> Self {
        let away = tick.players().filter(|&player| tick.presence(player) != Presence::PRESENT);
        let now = away.fold(0, |bits, player| bits | 1 << player.0);
        // Someone who drops and then surrenders has left once.
        let new = now & !std::mem::replace(&mut tick.singleton_mut::<Counters>().absences, now);
        Self {
            moves: units_of(game).map(|units| regions::moves(tick, units)).unwrap_or_default(),
            departures: tick.players().filter(|player| new >> player.0 & 1 == 1).collect(),
        }
    }

    /// How many things have happened that the watch may have to be told of.
    pub(crate) fn candidates(
        &self,
        view: &View<'_>,
        game: &Definition,
        watch: &Watch,
        round: Round,
    ) -> usize {
        let now = u64::from(view.tick());
        match watch.awaited {
            Awaited::LEAVES => self.moves.len(),
            _ if round == Round::Passers => 0,
            Awaited::ENTERS => self.moves.len(),
            Awaited::DEPARTURE => self.departures.len(),
            Awaited::BEGINNING => 1,
            Awaited::TICK => usize::from(watch.key <= now),
            Awaited::EVERY => usize::from(now != 0 && now.is_multiple_of(watch.key)),
            Awaited::TIMER => {
                let name = all::<TimerName>(view)
                    .get(watch.key as u32 as usize)
                    .map(|it| unpadded(&it.text));
                let due = name.and_then(|name| Vocabulary::timer_due(view, &name).ok()?);
                usize::from(due.is_some_and(|due| u64::from(due) <= now))
            }
            _ => event_type(game, watch).map_or(0, |ty| count_events(view, ty)),
        }
    }

    /// The bytes of the callback's argument for one of those, unless it is not for this watch.
    pub(crate) fn argument(
        &self,
        view: &View<'_>,
        game: &Definition,
        watch: &Watch,
        (round, nth): (Round, usize),
    ) -> Option<Vec<u8>> {
        let parties = |subject| {
            let (unit, player) = match subject {
                Subject::World => (Entity::NULL, Player::NOBODY),
                Subject::Player(player) => (Entity::NULL, player),
                Subject::Entity(unit) => (unit, view.owner(unit)),
            };
            let is_of_type =
                || units_of(game).is_some_and(|it| it.type_of(view, unit).0.0 == watch.unit_type);
            let is_wanted = (watch.unit.is_null() || watch.unit == unit)
                && (watch.player == 0 || watch.player == player.0)
                && (watch.unit_type == 0 || is_of_type());
            is_wanted.then(|| vec![("unit", Value::from(unit)), ("player", player.into())])
        };
        let members = match watch.awaited {
            Awaited::ENTERS | Awaited::LEAVES => {
                let went = self.moves.get(nth)?;
                let (has_entered, has_left) = went.crossings(watch.area());
                let has_crossed = match watch.awaited {
                    Awaited::ENTERS => has_entered,
                    _ => has_left && has_entered == (round == Round::Passers),
                };
                parties(has_crossed.then_some(went.unit)?.into())?
            }
            Awaited::DEPARTURE => parties((*self.departures.get(nth)?).into())?,
            Awaited::DEATH | Awaited::EVENT => {
                let (subject, payload) = view.event_bytes(event_type(game, watch)?, nth).ok()?;
                let mut members = parties(subject)?;
                match units_of(game).filter(|it| {
                    watch.awaited == Awaited::DEATH && it.death_event().key.0 == watch.key
                }) {
                    Some(units) => {
                        let (killer, owner) = units.killer(payload);
                        members.extend([("killer", killer.into()), ("killerOwner", owner.into())]);
                    }
                    None => members.push((
                        "event",
                        read(game, game.schema(Kind::Event, Key(watch.key))?.ty(), payload),
                    )),
                }
                members
            }
            _ => return Some(Value::from(view.tick()).to_bytes()),
        };
        Some(Value::Record(members).to_bytes())
    }
}

fn event_type(game: &Definition, watch: &Watch) -> Option<RawType> {
    game.schema(Kind::Event, Key(watch.key))
        .map(|schema| RawType { key: schema.key(), size: schema.size() })
}

/// Uses an exponential and then a binary search, since each of thousands of waits may ask.
fn count_events(view: &View<'_>, ty: RawType) -> usize {
    let has = |count: usize| view.event_bytes(ty, count - 1).is_ok();
    let top = (0..31).map(|power| 1 << power).take_while(|&count| has(count)).last().unwrap_or(0);
    let bits = std::iter::successors(Some(top / 2), |bit| Some(bit / 2)).take_while(|&bit| bit > 0);
    bits.fold(top, |count, bit| if has(count + bit) { count + bit } else { count })
}
