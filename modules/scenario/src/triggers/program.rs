//! Triggers whose names and types have been checked.

use std::sync::Arc;

use samestep_core::config::Key;
use samestep_core::{Entity, Kind, RawType, View};

use super::builtins::Builtin;
use super::fields::Field;
use super::value::{Region, Type, Value};

/// The names that an event gives values to. They are a trigger's first locals.
pub(super) const EVENT_NAMES: [(&str, Type); 4] = [
    ("player", Type::PLAYER),
    ("unit", Type::UNIT),
    ("killer", Type::UNIT),
    ("killer_owner", Type::PLAYER),
];

#[derive(Default)]
pub(super) struct Program {
    /// The regions that some event watches.
    pub(super) watched: Vec<Region>,
    /// Each variable with its first value.
    pub(super) variables: Vec<(Variable, Expression)>,
    pub(super) timer_count: usize,
    pub(super) triggers: Vec<Trigger>,
    /// All that are declared.
    pub(super) regions: Vec<Region>,
    pub(super) names: Names,
}

/// Each list runs parallel to the program's.
#[derive(Default)]
pub(super) struct Names {
    pub(super) regions: Vec<String>,
    pub(super) variables: Vec<String>,
    pub(super) timers: Vec<String>,
    pub(super) triggers: Vec<String>,
}

#[derive(Clone, Copy)]
pub(super) struct Variable {
    pub(super) index: usize,
    pub(super) ty: Type,
    pub(super) is_per_player: bool,
}

pub(super) struct Trigger {
    pub(super) event: Event,
    pub(super) conditions: Vec<Expression>,
    pub(super) actions: Vec<Action>,
    pub(super) is_once: bool,
    pub(super) starts_enabled: bool,
}

#[derive(Clone, Copy)]
pub(super) enum Event {
    Start,
    Tick(u32),
    Every(u32),
    Timer(usize),
    /// A unit enters or leaves a watched region.
    Crossing {
        region: usize,
        inwards: bool,
    },
    Death,
    Departure,
    Game(RawType),
}

pub(super) struct Expression {
    pub(super) ty: Type,
    /// Whether it can draw a random number. Then it is never skipped.
    pub(super) draws: bool,
    pub(super) operation: Operation,
    pub(super) operands: Vec<Expression>,
}

pub(super) enum Operation {
    Constant(Value),
    Local(usize),
    /// A per-player variable takes the player as its operand.
    Variable(Variable),
    Builtin {
        builtin: &'static Builtin,
        walks_its_values: bool,
    },
    /// A short-circuit operator: `and` with false, `or` with true. A first operand of this value
    /// decides the result.
    SettledBy(bool),
    /// `==` with true, `!=` with false.
    Equality(bool),
    Choose,
    Join,
    /// Takes a group, and an expression in which this local is each of its units.
    OverGroup(GroupOperation, usize),
    StartingGroup(Key),
    Has(Key),
    /// A field of the event, or of what the operand holds.
    Read(Source, Arc<Field>),
    Function(GameCall),
    /// What a module has added to units.
    Member(Member),
}

#[derive(Clone, Copy)]
pub(super) enum GroupOperation {
    Filter,
    Sort { descending: bool },
    Sum,
}

#[derive(Clone, Copy)]
pub(super) enum Source {
    Event,
    State(Kind, RawType),
    /// A row of this table.
    Row(RawType),
}

#[derive(Clone)]
pub(super) struct Member {
    pub(super) ty: Type,
    pub(super) read: Arc<ReadMember>,
}

type ReadMember = dyn Fn(&View<'_>, Entity) -> Value + Send + Sync;

/// A call of what a game has added, with the field that each argument fills.
pub(super) struct GameCall {
    pub(super) key: Key,
    pub(super) fields: Vec<Arc<Field>>,
}

pub(super) enum Action {
    /// With an operator, the value is combined with what the variable holds.
    Set {
        variable: Variable,
        player: Option<Expression>,
        operator: Option<&'static Builtin>,
        value: Expression,
    },
    Let(usize, Expression),
    /// The count, type, owner and place, and the local that takes the new units.
    Spawn(Box<[Expression; 4]>, Option<usize>),
    Order {
        units: Expression,
        /// Its index among the game's verbs.
        verb: usize,
        target: Option<Expression>,
        is_queued: bool,
    },
    Remove(Expression),
    StartTimer {
        timer: usize,
        ticks: Expression,
        repeats: bool,
    },
    StopTimer(usize),
    Enable(usize, bool),
    Message(Expression, Option<Expression>),
    Victory(Expression),
    ForEach(usize, Sequence, Vec<Action>),
    /// The first branch whose condition holds, or that has none.
    If(Vec<(Option<Expression>, Vec<Action>)>),
    Game {
        call: GameCall,
        arguments: Vec<Expression>,
        units: Option<Expression>,
    },
}

pub(super) enum Sequence {
    Units(Expression),
    Players,
    Numbers(Expression, Expression),
}

impl GameCall {
    /// Writes the arguments into the bytes of the call's record.
    pub(super) fn fill(&self, values: &[Value], record: &mut [u8]) {
        self.fields.iter().zip(values).for_each(|(field, value)| field.write(value, record));
    }
}
