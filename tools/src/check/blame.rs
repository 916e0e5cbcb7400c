//! Tells a fault in a parallel system from one in the handlers of its messages.

use super::trace::{Actor, Deviation};

/// The section kind for a system's queued effects, which are hashed but are not state.
pub(super) const REQUEST: &str = "request";
/// The ID of the section for all effects other than messages.
pub(super) const OTHER_REQUESTS: &str = "";

/// Narrows down a deviation in a system's effects, which included messages of the types `sent`. If
/// the system queued the same effects as in the first run, only a handler can be at fault.
pub(super) fn narrow(mut deviation: Deviation, sent: &[String]) -> Deviation {
    let Actor::Effects(system) = deviation.actor.clone() else { return deviation };
    let (requests, sections): (Vec<_>, _) =
        deviation.sections.into_iter().partition(|(kind, _)| kind == REQUEST);
    deviation.sections = sections;
    let changed: Vec<_> =
        requests.iter().map(|(_, id)| id.as_str()).filter(|&id| id != OTHER_REQUESTS).collect();
    let (actor, cause) = match sent {
        _ if !changed.is_empty() => {
            (Actor::System(system), format!("it sent different messages: {}", changed.join(", ")))
        }
        _ if !requests.is_empty() || sent.is_empty() => return deviation,
        [message] => (
            Actor::Message(message.clone()),
            format!("its handler gave another result for the same messages from {system}"),
        ),
        _ => (
            Actor::Effects(system),
            format!("it sent the same, so look at the handlers of {}", sent.join(", ")),
        ),
    };
    Deviation { actor, cause: Some(cause), ..deviation }
}
