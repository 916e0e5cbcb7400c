//! The commands that a match did not apply, of which a scenario's author would otherwise hear nothing.

use samestep_core::{Kind, RejectReason, Rejected, Simulation, Subject};
use serde_json::{Value, json};

const KEPT_REJECTIONS: usize = 20;

#[derive(serde::Serialize)]
struct Rejection {
    tick: u32,
    player: u8,
    command: String,
    reason: &'static str,
    code: i64,
}

/// The first rejections of a match, and how many there were.
#[derive(Default)]
pub(crate) struct Rejections {
    kept: Vec<Rejection>,
    total: usize,
}

impl Rejections {
    /// Call it after each tick.
    pub(crate) fn listen(&mut self, simulation: &Simulation) {
        for (subject, Rejected { command, reason, code, .. }) in simulation.view().events() {
            let Subject::Player(issuer) = subject else { continue };
            self.total += 1;
            if self.kept.len() == KEPT_REJECTIONS {
                continue;
            }
            let mut commands = simulation.definition().schemas(Kind::Command);
            let schema = commands.find(|schema| schema.key().0 == command);
            self.kept.push(Rejection {
                tick: simulation.tick(),
                player: issuer.0,
                command: schema.map_or("?", |schema| schema.id()).to_owned(),
                reason: name(reason),
                code,
            });
        }
    }

    pub(crate) fn add_to(&self, result: &mut Value) {
        if self.total > 0 {
            result["rejected"] = self.total.into();
            result["rejections"] = json!(self.kept);
        }
    }

    pub(crate) fn lines(&self) -> Vec<String> {
        let kept = self.kept.iter().map(|Rejection { tick, player, command, reason, code }| {
            format!("tick {tick}: player {player}'s {command} was rejected ({reason}, code {code})")
        });
        let more = self.total - self.kept.len();
        kept.chain((more > 0).then(|| format!("({more} later rejections)"))).collect()
    }
}

fn name(reason: RejectReason) -> &'static str {
    match reason {
        RejectReason::HANDLER => "handler",
        RejectReason::NOT_OWNER => "not_owner",
        RejectReason::MALFORMED => "malformed",
        _ => "unknown_type",
    }
}
