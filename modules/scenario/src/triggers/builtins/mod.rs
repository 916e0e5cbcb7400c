//! The functions, operators and members of the language. Several may share a name.

use samestep_core::View;
use samestep_core::math::Random;

use super::value::{Type, Value};

pub(super) const MAX_ARGUMENTS: usize = 3;

pub(super) struct Builtin {
    /// A member's name begins with a dot. A builtin without parameters is a plain name.
    pub(super) name: &'static str,
    pub(super) parameters: &'static [Type],
    pub(super) result: Type,
    pub(super) run: fn(&View<'_>, &mut Random, &[Value; MAX_ARGUMENTS]) -> Value,
}

/// Declares a table of builtins, whose bodies may use the view and the generator by these names.
macro_rules! builtins {
    ($table:ident($view:pat, $random:pat):
        $($name:literal($($argument:ident: $ty:ty),*) -> $result:ty = $body:expr;)+
    ) => {
        pub(super) const $table: &[super::Builtin] = &[$(super::Builtin {
            name: $name,
            parameters: &[$(<$ty as crate::triggers::value::Typed>::TYPE),*],
            result: <$result as crate::triggers::value::Typed>::TYPE,
            #[allow(unused_variables)]
            run: |$view, $random, arguments| {
                let [$($argument,)* ..] = arguments;
                $(let $argument = <$ty as crate::triggers::value::Typed>::of($argument);)*
                let result: $result = $body;
                result.into()
            },
        }),+];
    };
}

mod maths;
mod text;
mod units;

pub(super) use self::text::spell;
pub(super) use self::units::position;

/// Groups come before points, so `unit + unit` is a group.
pub(super) fn all() -> impl Iterator<Item = &'static Builtin> {
    [units::UNITS, units::MATCH, maths::NUMBERS, maths::POINTS, maths::DRAWS, text::TEXT]
        .into_iter()
        .flatten()
}

impl Builtin {
    pub(super) fn draws(&self) -> bool {
        maths::DRAWS.iter().any(|drawing| drawing.name == self.name)
    }

    /// Whether its work grows with the groups and text that it takes and gives.
    pub(super) fn walks_its_values(&self) -> bool {
        !matches!(self.name, "count" | "at" | "length" | "random_unit")
    }
}
