//! The commands and orders that a match rejected. A scenario's author would otherwise never hear of
//! them.

use samestep_core::{Kind, Record, RejectReason, Rejected, Simulation, Subject};
use samestep_rts::{Order, OrderRefused, Refusal};
use serde_json::{Value, json};

const KEPT_REJECTIONS: usize = 20;

#[derive(serde::Serialize)]
struct Rejection {
    tick: u32,
    player: u8,
    command: String,
    reason: &'static str,
    code: i64,
    /// What the code means, if it is the library's own.
    #[serde(skip_serializing_if = "Option::is_none")]
    refusal: Option<&'static str>,
}

/// Units of one player that did not take an order, for one reason.
#[derive(serde::Serialize)]
struct RefusedOrder {
    tick: u32,
    player: u8,
    reason: &'static str,
    units: usize,
}

/// The first rejections and refusals of a match, and how many there were.
#[derive(Default)]
pub(crate) struct Rejections {
    kept: Vec<Rejection>,
    total: usize,
    refusals: Vec<RefusedOrder>,
    refusing_units: usize,
}

impl Rejections {
    /// Call it after each tick.
    pub(crate) fn listen(&mut self, simulation: &Simulation) {
        self.listen_for_refusals(simulation);
        for (subject, Rejected { command, reason, code, .. }) in simulation.view().events() {
            let Subject::Player(issuer) = subject else { continue };
            self.total += 1;
            if self.kept.len() == KEPT_REJECTIONS {
                continue;
            }
            let mut commands = simulation.definition().schemas(Kind::Command);
            let schema = commands.find(|schema| schema.key().0 == command);
            let is_refusal = command == Order::KEY.0 && reason == RejectReason::HANDLER;
            let refusals = REFUSALS.map(|(refusal, _)| refusal);
            let refusal = refusals.into_iter().find(|it| is_refusal && it.code() == code);
            self.kept.push(Rejection {
                tick: simulation.tick(),
                player: issuer.0,
                command: schema.map_or("?", |schema| schema.id()).to_owned(),
                reason: name(reason),
                code,
                refusal: refusal.map(refusal_name),
            });
        }
    }

    fn listen_for_refusals(&mut self, simulation: &Simulation) {
        let (view, tick) = (simulation.view(), simulation.tick());
        for (subject, OrderRefused { reason, .. }) in view.events() {
            let Subject::Entity(unit) = subject else { continue };
            let (player, reason) = (view.owner(unit).0, refusal_name(reason));
            self.refusing_units += 1;
            let mut earlier = self.refusals.iter();
            match earlier.position(|it| (it.tick, it.player, it.reason) == (tick, player, reason)) {
                Some(same) => self.refusals[same].units += 1,
                None if self.refusals.len() == KEPT_REJECTIONS => {}
                None => self.refusals.push(RefusedOrder { tick, player, reason, units: 1 }),
            }
        }
    }

    pub(crate) fn add_to(&self, result: &mut Value) {
        if self.refusing_units > 0 {
            result["refused"] = self.refusing_units.into();
            result["refusals"] = json!(self.refusals);
        }
        if self.total > 0 {
            result["rejected"] = self.total.into();
            result["rejections"] = json!(self.kept);
        }
    }

    pub(crate) fn lines(&self) -> Vec<String> {
        let kept =
            self.kept.iter().map(|Rejection { tick, player, command, reason, code, refusal }| {
                let reason = refusal.unwrap_or(reason);
                format!(
                    "tick {tick}: player {player}'s {command} was rejected ({reason}, code {code})"
                )
            });
        let more = self.total - self.kept.len();
        let refusals = self.refusals.iter().map(|RefusedOrder { tick, player, reason, units }| {
            format!("tick {tick}: {units} of player {player}'s units refused an order ({reason})")
        });
        let unlisted = self.refusing_units - self.refusals.iter().map(|it| it.units).sum::<usize>();
        kept.chain((more > 0).then(|| format!("({more} later rejections)")))
            .chain(refusals)
            .chain((unlisted > 0).then(|| format!("({unlisted} later refusals)")))
            .collect()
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

const REFUSALS: [(Refusal, &str); 8] = [
    (Refusal::TARGET, "target"),
    (Refusal::UNABLE, "unable"),
    (Refusal::QUEUE_FULL, "queue_full"),
    (Refusal::KIND, "kind"),
    (Refusal::NO_ROOM, "no_room"),
    (Refusal::ENERGY, "energy"),
    (Refusal::COOLDOWN, "cooldown"),
    (Refusal::UNREACHABLE, "unreachable"),
];

fn refusal_name(reason: Refusal) -> &'static str {
    REFUSALS.iter().find(|(known, _)| *known == reason).map_or("unknown", |(_, name)| name)
}
