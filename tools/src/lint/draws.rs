//! Two random draws whose order C or C++ leaves to the compiler.

use std::collections::BTreeSet;

use super::rule::{Fault, Rule};
use super::source::Language;
use super::tokens::{Code, is_one_of, is_word};

const DRAWS: &str = "next_u32 next_u64 below range fraction fixed_range chance pick pick_weighted \
    pick_n shuffle point_in_box2 point_in_box3 point_in_circle direction2 direction";

/// The draws so far inside one pair of brackets.
#[derive(Default)]
struct Group {
    is_call: bool,
    /// A block or a condition, whose draws are no operand of what surrounds it.
    is_complete: bool,
    has_draw: bool,
    in_this_operand: bool,
    in_earlier_operand: bool,
    in_earlier_argument: bool,
}

pub(super) fn faults(code: &Code, language: Language) -> Vec<Fault> {
    let ordering = match language {
        Language::Rust => return Vec::new(),
        Language::C => "&& || ? :",
        Language::Cpp => "&& || ? : and or << >> = += -= *= /= |= &= ^= %=",
    };
    let generators = generators(code);
    let (mut faults, mut outer, mut group) = (Vec::new(), Vec::new(), Group::default());
    for (index, token) in code.tokens.iter().enumerate() {
        let before = code.near(index, -1);
        match token.text {
            "(" | "[" | "{" => {
                let is_condition = is_one_of(before, "if while for switch");
                let is_call = token.text == "(" && (is_word(before) || is_one_of(before, "> ) ]"));
                let inner = Group {
                    is_call: is_call && !is_condition,
                    is_complete: is_condition,
                    has_draw: token.text == "(" && is_draw(code, index, &generators),
                    ..Group::default()
                };
                outer.push((std::mem::replace(&mut group, inner), token.at));
            }
            ")" | "]" | "}" => {
                let (parent, at) = outer.pop().unwrap_or_default();
                let inner = std::mem::replace(&mut group, parent);
                if inner.has_draw && !inner.is_complete {
                    if group.in_earlier_operand || group.in_earlier_argument {
                        faults.push((at, Rule::DrawOrder));
                    }
                    (group.has_draw, group.in_this_operand) = (true, true);
                }
            }
            ";" => group = Group { is_complete: true, ..Group::default() },
            text if text == "," || is_one_of(text, ordering) => {
                group.in_earlier_argument |= text == "," && group.is_call && group.drew_here();
                (group.in_this_operand, group.in_earlier_operand) = (false, false);
            }
            text if is_word(text) || is_one_of(text, ". -> ::") => {}
            _ => group.in_earlier_operand |= group.in_this_operand,
        }
    }
    faults
}

impl Group {
    fn drew_here(&self) -> bool {
        self.in_this_operand || self.in_earlier_operand
    }
}

/// Names declared as `Random`, or set to `tick.random()` or `tick.stream(…)`.
fn generators<'a>(code: &Code<'a>) -> BTreeSet<&'a str> {
    let name_at = |index| {
        let near = |offset| code.near(index, offset);
        match near(0) {
            "Random" => Some(if is_word(near(1)) { near(1) } else { near(2) }),
            "random" | "stream" | "substream" if near(-3) == "=" => Some(near(-4)),
            _ => None,
        }
    };
    (0..code.tokens.len()).filter_map(name_at).collect()
}

fn is_draw(code: &Code, open: usize, generators: &BTreeSet<&str>) -> bool {
    let near = |offset| code.near(open, offset);
    let name = near(-1);
    if !is_one_of(near(-2), ". ->") {
        let is_ours = name.strip_prefix("ss_random_").is_some_and(|rest| is_one_of(rest, DRAWS));
        return is_ours || is_one_of(name, "rand Rand FRand RandRange FRandRange");
    }
    let is_generator =
        |name: &str| is_one_of(name, "random rng stream") || generators.contains(name);
    let receiver = match near(-3) {
        ")" => (4..12).find(|back| near(-back) == "(").map_or("", |back| near(-back - 1)),
        variable => variable,
    };
    is_one_of(name, DRAWS) && is_generator(receiver)
}
