//! Commands and events of any type, for a page's log and scrub bar.

use samestep_core::config::Schema;
use samestep_core::{Definition, Entity, Kind, RawType, Record, Simulation, Subject, View};
use serde_json::{Value, json};

use super::archive::{Archive, Block, subject_numbers};
use super::fields::describe;
use super::series::Series;
use super::sight::{EventAudiences, bit};

/// A row starts with its tick, its holder, an entity's generation or a command's entity count, and
/// the players who know of it.
const HEAD_BYTES: usize = 14;
const EXPECTED_COMPRESSION: usize = 3;

struct Entry {
    tick: u32,
    /// What an event is about, or who gave a command.
    subject: Subject,
    /// How many entities a command names.
    actors: u32,
    seen_by: u16,
    payload: Vec<u8>,
}

impl Entry {
    fn row(&self) -> Vec<u8> {
        let [holder, generation] = subject_numbers(self.subject);
        let head = [self.tick, holder, generation | self.actors].map(u32::to_le_bytes);
        [head.as_flattened(), &self.seen_by.to_le_bytes(), &self.payload].concat()
    }
}

/// Everything of one type.
struct Feed {
    kind: Kind,
    schema: Schema,
    total: u64,
    rows: Series<Entry>,
}

impl Feed {
    fn push(&mut self, entry: impl FnOnce() -> Entry) {
        if self.rows.wants(self.total) {
            let cost = (HEAD_BYTES + self.schema.size()) / EXPECTED_COMPRESSION;
            self.rows.push(self.total, cost, entry());
        }
        self.total += 1;
    }
}

pub(super) struct Feeds {
    all: Vec<Feed>,
    budget: usize,
}

impl Feeds {
    pub(super) fn new(game: &Definition, budget: usize) -> Self {
        let of_kind = |kind| game.schemas(kind).map(move |schema| (kind, schema.clone()));
        let feed =
            |(kind, schema)| Feed { kind, schema, total: 0, rows: Series::new(budget, None) };
        let all = of_kind(Kind::Command).chain(of_kind(Kind::Event)).map(feed).collect();
        Self { all, budget }
    }

    /// Notes what the last tick applied and emitted.
    pub(super) fn observe(&mut self, simulation: &Simulation) {
        let (view, tick) = (simulation.view(), simulation.tick());
        for feed in &mut self.all {
            let ty = RawType { key: feed.schema.key(), size: feed.schema.size() };
            if feed.kind == Kind::Command {
                // What is malformed shows as the event that rejects it.
                let commands = simulation.last_input().commands.iter();
                for found in commands.filter(|it| it.key == ty.key && it.payload.len() == ty.size) {
                    let issuer = view.players().find(|&player| player == found.player);
                    feed.push(|| Entry {
                        tick,
                        subject: found.player.into(),
                        actors: found.entities.len() as u32,
                        seen_by: issuer.map_or(0, bit),
                        payload: found.payload.to_vec(),
                    });
                }
                continue;
            }
            for (subject, payload) in events(&view, ty) {
                feed.push(|| Entry {
                    tick,
                    subject,
                    actors: 0,
                    seen_by: 0,
                    payload: payload.into(),
                });
            }
        }
        // The largest type is thinned first, so that a common one cannot crowd out a rare one.
        while self.all.iter().map(|feed| feed.rows.spent()).sum::<usize>() > self.budget {
            let largest = self.all.iter_mut().max_by_key(|feed| feed.rows.spent());
            if !largest.is_some_and(|feed| feed.rows.thin()) {
                break;
            }
        }
    }

    /// Notes which players were shown the events after the tick `earlier`.
    pub(super) fn note_audiences(&mut self, audiences: &EventAudiences, earlier: Option<u32>) {
        for feed in self.all.iter_mut().filter(|feed| feed.kind == Kind::Event) {
            for entry in feed.rows.latest_mut().take_while(|entry| Some(entry.tick) > earlier) {
                entry.seen_by = audiences.of(entry.tick, feed.schema.key(), entry.subject);
            }
        }
    }

    pub(super) fn pack(&self, archive: &mut Archive) -> Value {
        let pack = |feed: &Feed| {
            let rows: Vec<u8> = feed.rows.values().flat_map(Entry::row).collect();
            let mut block = Block::default();
            block.planes(&rows, HEAD_BYTES + feed.schema.size());
            json!({
                "kind": feed.kind.name(),
                "id": feed.schema.id(),
                "type": describe(feed.schema.ty()),
                "total": feed.total,
                "step": feed.rows.step,
                "block": archive.add(&block.compress()),
            })
        };
        self.all.iter().filter(|feed| feed.total > 0).map(pack).collect()
    }
}

/// The last tick's events of one type that are about entities.
pub(super) fn entity_events<'a, E: Record>(
    view: &'a View<'_>,
) -> impl Iterator<Item = (Entity, E)> + 'a {
    view.events().filter_map(|(subject, event)| match subject {
        Subject::Entity(entity) => Some((entity, event)),
        _ => None,
    })
}

/// The last tick's events of one type, whatever their audience.
fn events<'a>(view: &'a View<'_>, ty: RawType) -> impl Iterator<Item = (Subject, &'a [u8])> {
    (0..).map_while(move |nth| view.event_bytes(ty, nth).ok())
}
