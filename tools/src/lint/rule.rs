//! The rules, and what each advises.

/// A byte offset, and the rule that is broken there.
pub(super) type Fault = (usize, Rule);

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Rule {
    FloatType,
    FloatLiteral,
    PlatformMaths,
    Clock,
    Random,
    Unordered,
    UnstableSort,
    MutableStatic,
    PlatformWidth,
    EngineFloat,
    ObjectPointer,
    DrawOrder,
}

impl Rule {
    pub(super) fn name_and_advice(self) -> (&'static str, &'static str) {
        match self {
            Self::FloatType => ("float-type", "use Fixed"),
            Self::FloatLiteral => ("float-literal", "write 0.5_fx in C++, or fx!(0.5) in Rust"),
            Self::PlatformMaths => ("platform-maths", "use Fixed's functions, such as ss::sqrt"),
            Self::Clock => ("clock", "count ticks"),
            Self::Random => ("random", "draw from tick.random() or step.random()"),
            Self::Unordered => ("unordered", "use std::map, BTreeMap or a sorted list"),
            Self::UnstableSort => ("unstable-sort", "use a stable sort, such as std::stable_sort"),
            Self::MutableStatic => ("mutable-static", "use a singleton, or make it constant"),
            Self::PlatformWidth => ("platform-width", "use a sized integer: int64_t, i64"),
            Self::EngineFloat => ("engine-float", "use ss::Vector, ss::Transform and their kin"),
            Self::ObjectPointer => ("object-pointer", "use ss::Entity or a content reference"),
            Self::DrawOrder => ("draw-order", "give each draw its own statement"),
        }
    }
}
