//! Commands and events of any type, for a page's log and scrub bar.

use samestep_core::config::Schema;
use samestep_core::{Definition, Kind, RawType, Simulation, Subject, View};
use serde_json::{Value, json};

use super::archive::{Archive, Block, holder_number};
use super::fields::describe;
use super::series::Series;

/// A row starts with its tick, its holder, and an entity's generation or a command's entity count.
const HEAD_BYTES: usize = 12;
const EXPECTED_COMPRESSION: usize = 3;

/// Everything of one type.
struct Feed {
    kind: Kind,
    schema: Schema,
    total: u64,
    rows: Series<Vec<u8>>,
}

impl Feed {
    fn push(&mut self, head: [u32; 3], payload: &[u8]) {
        if self.rows.wants(self.total) {
            let row = [head.map(u32::to_le_bytes).as_flattened(), payload].concat();
            self.rows.push(self.total, row.len() / EXPECTED_COMPRESSION, row);
        }
        self.total += 1;
    }
}

pub(super) struct Feeds(Vec<Feed>);

impl Feeds {
    /// Each type has its own share of `budget`, so that a common one cannot crowd out a rare one.
    pub(super) fn new(game: &Definition, budget: usize) -> Self {
        let of_kind = |kind| game.schemas(kind).map(move |schema| (kind, schema.clone()));
        let types: Vec<_> = of_kind(Kind::Command).chain(of_kind(Kind::Event)).collect();
        let share = budget / types.len().max(1);
        let feed = |(kind, schema)| Feed { kind, schema, total: 0, rows: Series::new(share, None) };
        Self(types.into_iter().map(feed).collect())
    }

    /// Notes what the last tick applied and emitted.
    pub(super) fn observe(&mut self, simulation: &Simulation) {
        let (view, tick) = (simulation.view(), simulation.tick());
        for feed in &mut self.0 {
            let ty = RawType { key: feed.schema.key(), size: feed.schema.size() };
            if feed.kind == Kind::Command {
                // What is malformed shows as the event that rejects it.
                let commands = simulation.last_input().commands.iter();
                for found in commands.filter(|it| it.key == ty.key && it.payload.len() == ty.size) {
                    let head = [tick, found.player.0.into(), found.entities.len() as u32];
                    feed.push(head, &found.payload);
                }
                continue;
            }
            for (subject, payload) in events(&view, ty) {
                let generation =
                    if let Subject::Entity(it) = subject { it.generation() } else { 0 };
                feed.push([tick, holder_number(subject), generation], payload);
            }
        }
    }

    pub(super) fn pack(&self, archive: &mut Archive) -> Value {
        let pack = |feed: &Feed| {
            let rows: Vec<u8> = feed.rows.values().flatten().copied().collect();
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
        self.0.iter().filter(|feed| feed.total > 0).map(pack).collect()
    }
}

/// The last tick's events of one type, whatever their audience.
fn events<'a>(view: &'a View<'_>, ty: RawType) -> impl Iterator<Item = (Subject, &'a [u8])> {
    (0..).map_while(move |nth| view.event_bytes(ty, nth).ok())
}
