//! What triggers can read and do, by name, for a module that adds another scripting language.

use samestep_core::config::{Schema, suggestion};
use samestep_core::math::{Box2, Circle, Fixed, Vector2};
use samestep_core::{Area, Definition, Entity, Player, Tick, View};

use super::extensions::{self, ACTION, FUNCTION, Members};
use super::program::{Program, Variable};
use super::state::{self, TimerState, TriggerState};
use super::value::{Region, Text, Type, Value};
use super::{CheckedProgram, builtins};
use crate::units::UnitTypeKey;

/// A value of the triggers' language.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum TriggerValue {
    /// A number.
    Number(Fixed),
    /// True or false.
    Truth(bool),
    /// Text, of which a variable keeps 240 bytes.
    Text(String),
    /// A point.
    Point(Vector2),
    /// A unit, or none.
    Unit(Entity),
    /// Units.
    Group(Vec<Entity>),
    /// A player, or nobody.
    Player(Player),
    /// A region.
    Region(Area),
    /// A unit type, or none.
    UnitType(UnitTypeKey),
}

impl From<Value> for TriggerValue {
    fn from(value: Value) -> Self {
        match value {
            Value::Number(number) => Self::Number(number),
            Value::Truth(truth) => Self::Truth(truth),
            Value::Text(text) => Self::Text(String::from_utf8_lossy(&text).into_owned()),
            Value::Point(point) => Self::Point(point),
            Value::Unit(unit) => Self::Unit(unit),
            Value::Group(units) => Self::Group(units.to_vec()),
            Value::Player(player) => Self::Player(player),
            Value::Region(region) => Self::Region(region.area()),
            Value::UnitType(unit_type) => Self::UnitType(unit_type),
        }
    }
}

impl TriggerValue {
    fn into_value(self) -> Value {
        match self {
            Self::Number(number) => number.into(),
            Self::Truth(truth) => truth.into(),
            Self::Text(text) => Text::new(text).into(),
            Self::Point(point) => point.into(),
            Self::Unit(unit) => unit.into(),
            Self::Group(units) => Value::Group(units.into()),
            Self::Player(player) => player.into(),
            Self::Region(Area::Circle(at, radius)) => {
                Region::Circle(Circle::new(at, radius)).into()
            }
            Self::Region(Area::Box(low, high)) => Region::Box(Box2::new(low, high)).into(),
            Self::Region(_) => Region::default().into(),
            Self::UnitType(unit_type) => unit_type.into(),
        }
    }
}

/// Access by name to a match's variables, regions, timers and triggers, and to what the game has
/// added. The game must have [the module](crate::install_triggers).
///
/// An error is a sentence for the author of a script. It suggests the name that was probably meant.
#[derive(Clone, Copy, Debug)]
pub struct Vocabulary;

fn with_program<T>(
    view: &View<'_>,
    read: impl FnOnce(&Program) -> Result<T, String>,
) -> Result<T, String> {
    view.cache::<CheckedProgram>().of(view.setup()).and_then(read)
}

fn position(names: &[String], name: &str, what: &str) -> Result<usize, String> {
    names.iter().position(|known| known == name).ok_or_else(|| {
        let hint = suggestion(name, names.iter().map(String::as_str));
        format!("the scenario has no {what} `{name}`{hint}")
    })
}

fn variable_slot(view: &View<'_>, name: &str, player: Player) -> Result<(u32, Type), String> {
    let Variable { index, ty, is_per_player } = with_program(view, |program| {
        Ok(program.variables[position(&program.names.variables, name, "variable")?].0)
    })?;
    match (is_per_player, view.players().any(|seated| seated == player)) {
        (true, false) => Err(format!("each player has a `{name}`; say whose")),
        (false, true) => Err(format!("`{name}` belongs to no player")),
        _ => Ok((state::slot(index, if is_per_player { player } else { Player::NOBODY }), ty)),
    }
}

fn timer_index(view: &View<'_>, name: &str) -> Result<usize, String> {
    with_program(view, |program| position(&program.names.timers, name, "timer"))
}

fn trigger_index(view: &View<'_>, name: &str) -> Result<usize, String> {
    with_program(view, |program| position(&program.names.triggers, name, "trigger"))
}

impl Vocabulary {
    /// The value of a variable. `player` is nobody unless each player has one.
    pub fn variable(view: &View<'_>, name: &str, player: Player) -> Result<TriggerValue, String> {
        variable_slot(view, name, player).map(|(slot, ty)| state::read(view, slot, ty).0.into())
    }

    /// Changes a variable, which keeps its type. Returns the steps that it took.
    pub fn set_variable(
        tick: &mut Tick<'_>,
        name: &str,
        player: Player,
        value: TriggerValue,
    ) -> Result<usize, String> {
        let ((slot, ty), value) = (variable_slot(tick, name, player)?, value.into_value());
        if value.ty() != ty {
            return Err(format!("`{name}` holds {ty}, not {}", value.ty()));
        }
        state::write(tick, slot, &value).map_err(|_| "the variables are full".to_owned())
    }

    /// A named region.
    pub fn region(view: &View<'_>, name: &str) -> Result<Area, String> {
        with_program(view, |program| {
            Ok(program.regions[position(&program.names.regions, name, "region")?].area())
        })
    }

    /// The tick on which a timer fires, if it is running. Triggers move it on when they run.
    pub fn timer_due(view: &View<'_>, name: &str) -> Result<Option<u32>, String> {
        let timer = TimerState::of(view, timer_index(view, name)?);
        Ok(Some(timer.due_tick).filter(|&tick| tick != 0))
    }

    /// Starts a timer, which repeats unless `period_ticks` is zero. A `due_tick` of zero stops it.
    pub fn set_timer(
        tick: &mut Tick<'_>,
        name: &str,
        due_tick: u32,
        period_ticks: u32,
    ) -> Result<(), String> {
        let index = timer_index(tick, name)?;
        state::edit(tick, index, |timer| *timer = TimerState { due_tick, period_ticks });
        Ok(())
    }

    /// Whether a trigger is enabled, and how often it has run.
    pub fn trigger(view: &View<'_>, name: &str) -> Result<(bool, u32), String> {
        let state = TriggerState::of(view, trigger_index(view, name)?);
        Ok((state.is_enabled.get(), state.runs))
    }

    /// Enables or disables a trigger.
    pub fn enable(tick: &mut Tick<'_>, name: &str, wanted: bool) -> Result<(), String> {
        let index = trigger_index(tick, name)?;
        state::edit(tick, index, |state: &mut TriggerState| state.enable(wanted));
        Ok(())
    }

    /// Shows up to 240 bytes of text to everyone, or to one player.
    pub fn message(tick: &mut Tick<'_>, text: &str, to: Option<Player>) {
        // If the variables are full, only `last_message` is lost.
        state::announce(tick, Text::new(text), to).ok();
    }

    /// The latest message.
    pub fn last_message(view: &View<'_>) -> String {
        String::from_utf8_lossy(&state::last_message(view)).into_owned()
    }

    /// Makes a player and its allies the winners, unless the match is already decided. Pass nobody
    /// for a draw.
    pub fn victory(tick: &mut Tick<'_>, winner: Player) {
        state::decide(tick, winner);
    }

    /// The names of the members that modules have added to units, each with its zero value.
    pub fn members(game: &Definition) -> Vec<(&str, TriggerValue)> {
        let members = game.extension::<Members>().into_iter().flat_map(|it| &it.0);
        let zero = |ty| Value::from_words(ty, std::iter::empty(), |_| false).into();
        members.map(|(dotted, member)| (&dotted[1..], zero(member.ty))).collect()
    }

    /// Reads a member, such as `health` or `position`, of each of `units`.
    pub fn member(
        view: &View<'_>,
        name: &str,
        units: &[Entity],
    ) -> Result<Vec<TriggerValue>, String> {
        let dotted = format!(".{name}");
        let added = view.extension::<Members>().map(|members| &members.0);
        if let Some(member) = added.and_then(|members| members.get(&dotted)) {
            return Ok(units.iter().map(|&unit| (member.read)(view, unit).into()).collect());
        }
        let own = || {
            builtins::all().filter(|it| it.name.starts_with('.') && it.parameters == [Type::UNIT])
        };
        let Some(builtin) = own().find(|builtin| builtin.name == dotted) else {
            let added = added.into_iter().flatten().map(|(dotted, _)| dotted.as_str());
            let known = own().map(|it| it.name).chain(added).map(|dotted| &dotted[1..]);
            return Err(format!("units have no member `{name}`{}", suggestion(name, known)));
        };
        let mut unused = samestep_core::math::Random::new(0, 0);
        let mut read = |unit: Entity| {
            (builtin.run)(view, &mut unused, &[unit.into(), Value::default(), Value::default()])
        };
        Ok(units.iter().map(|&unit| read(unit).into()).collect())
    }

    /// The actions that the game has added.
    pub fn actions(game: &Definition) -> impl Iterator<Item = &Schema> {
        extensions::schemas(game, ACTION)
    }

    /// The functions that the game has added.
    pub fn functions(game: &Definition) -> impl Iterator<Item = &Schema> {
        extensions::schemas(game, FUNCTION)
    }

    /// Whether an action must be called on a group.
    pub fn requires_group(game: &Definition, id: &str) -> bool {
        extensions::requires_group(game, id)
    }

    /// Carries out one of the game's [actions](Self::actions) on living units in entity order, if
    /// the call names any group.
    ///
    /// # Panics
    /// If `fields` are not of the action's size.
    pub fn call_action(tick: &mut Tick<'_>, id: &str, fields: &[u8], units: Option<&[Entity]>) {
        let key = extensions::key(ACTION, id);
        extensions::call_action(tick, key, |all| all.copy_from_slice(fields), units);
    }

    /// Calls one of the game's [functions](Self::functions).
    ///
    /// # Panics
    /// If `fields` are not of the function's size.
    pub fn call_function(view: &View<'_>, id: &str, fields: &[u8]) -> Fixed {
        let key = extensions::key(FUNCTION, id);
        extensions::call_function(view, key, |all| all.copy_from_slice(fields))
    }
}
