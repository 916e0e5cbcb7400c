//! Scenario files, triggers, expectations and victory, for a game of any genre.
//!
//! A module adds its own [keys](add_scenario_key), [actions](add_trigger_action),
//! [functions](add_trigger_function) and [members](add_trigger_member), and may say what
//! [units](set_units) are. Triggers can use its events without any registration.
#![deny(clippy::float_arithmetic)]

mod document;
mod keys;
mod plan;
mod scenario;
mod text;
mod triggers;
mod units;

pub use crate::keys::{Library, OptionalModule, PlanDraft, ScenarioKey, add_scenario_key};
pub use crate::plan::{Actors, Plan};
pub use crate::scenario::{Scenario, set_triggers};
pub use crate::text::{Fault, Node, ScenarioError, decode_text};
pub use crate::triggers::{
    Expectation, MemberValue, PrivateMessage, TRIGGERS_START_SYSTEM, TRIGGERS_SYSTEM,
    TriggerMessage, TriggerReport, TriggerStatus, TriggerValue, Victory, Vocabulary, When,
    add_trigger_action, add_trigger_action_bytes, add_trigger_action_with_optional_group,
    add_trigger_function, add_trigger_function_bytes, add_trigger_member, check_trigger_number,
    install_triggers, require_trigger_group, trigger_messages,
};
pub use crate::units::{
    OrderTarget, OrderVerb, TriggerOrder, UnitTypeKey, Units, set_units, units_in_group, units_of,
};
