//! Plays a scenario's plan through a client.

use crate::arguments::required;
use crate::bot::blame_bot;
use crate::client::{self, ss_client};
use crate::scenario::ss_plan;
use crate::status::{guard, ss_status};

/// Sends the orders, commands and inputs of a client's seats that have come due, each once. Call it
/// each frame. They run on their scheduled tick, or a little later if they arrive late.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ss_plan_feed(plan: Option<&ss_plan>, client: *mut ss_client) -> ss_status {
    guard(|| {
        // SAFETY: C passes null or a client.
        let (plan, mut held) = (&required(plan, "plan")?.plan, unsafe { client::write(client) }?);
        Ok(held.client.feed(|tick, player, view| plan.input(tick, player, view))?)
    })
}

/// `ss_client_set_bot` for each seat that the plan gives a bot.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ss_plan_set_bots(
    plan: Option<&ss_plan>,
    client: *mut ss_client,
) -> ss_status {
    guard(|| {
        // SAFETY: C passes null or a client.
        let mut held = unsafe { client::write(client) }?;
        for (player, name) in required(plan, "plan")?.plan.bots() {
            let bot = held.definition.bot(name).map_err(|error| blame_bot(name, error))?;
            held.client.set_bot(*player, Some(bot));
        }
        Ok(())
    })
}
