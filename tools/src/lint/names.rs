//! Rules that a name or a literal breaks by being used.

use std::collections::BTreeSet;

use super::rule::{Fault, Rule};
use super::source::Language;
use super::tokens::{Code, is_one_of, is_word};

const MATHS: &str = "sqrt cbrt hypot sin cos tan asin acos atan atan2 sinh cosh tanh exp exp2 \
    expm1 log log2 log10 log1p pow fmod fabs floor ceil round lround trunc fma fmin fmax atof strtod";

const CPP_NAMES: &[(Rule, &str)] = &[
    (Rule::FloatType, "float double float_t double_t"),
    (Rule::FloatLiteral, "M_PI UE_PI FLT_EPSILON FLT_MAX DBL_EPSILON DBL_MAX"),
    (Rule::PlatformMaths, "FMath FPlatformMath UKismetMathLibrary"),
    (
        Rule::Clock,
        "steady_clock system_clock high_resolution_clock FPlatformTime FDateTime \
        GetTimeSeconds GetRealTimeSeconds GetDeltaSeconds QueryPerformanceCounter GFrameCounter",
    ),
    (
        Rule::Random,
        "random_device default_random_engine mt19937 mt19937_64 minstd_rand \
        uniform_int_distribution uniform_real_distribution normal_distribution \
        bernoulli_distribution discrete_distribution FRandomStream NewGuid",
    ),
    (
        Rule::Unordered,
        "unordered_map unordered_set unordered_multimap unordered_multiset \
        flat_hash_map flat_hash_set TMap TSet TMultiMap",
    ),
    (
        Rule::EngineFloat,
        "FVector FVector2D FVector4 FVector2f FVector3f FVector3d FQuat FQuat4f \
        FRotator FTransform FMatrix FPlane FBox FBox2D FSphere",
    ),
    (Rule::ObjectPointer, "TObjectPtr TWeakObjectPtr TSoftObjectPtr TStrongObjectPtr TSubclassOf"),
];

/// Names that a game may also give to its own functions.
const CPP_FUNCTIONS: &[(Rule, &str)] = &[
    (Rule::PlatformMaths, MATHS),
    (Rule::Clock, "time clock clock_gettime gettimeofday GetTickCount GetTickCount64 __rdtsc"),
    (Rule::Random, "rand srand rand_r random drand48 arc4random shuffle random_shuffle"),
    (Rule::UnstableSort, "sort qsort partial_sort nth_element Sort"),
];

const RUST_NAMES: &[(Rule, &str)] = &[
    (Rule::FloatType, "f32 f64"),
    (Rule::PlatformMaths, "libm powf"),
    (Rule::Clock, "SystemTime chrono"),
    (Rule::Random, "thread_rng ThreadRng OsRng from_entropy getrandom fastrand RandomState"),
    (Rule::Unordered, "HashMap HashSet FxHashMap FxHashSet AHashMap AHashSet"),
    (
        Rule::UnstableSort,
        "sort_unstable_by sort_unstable_by_key select_nth_unstable \
        select_nth_unstable_by select_nth_unstable_by_key",
    ),
];

pub(super) fn faults(code: &Code, language: Language) -> Vec<Fault> {
    let own = own_functions(code);
    let rule_at = |index| match language {
        _ if is_float_literal(code, index, language) => Some(Rule::FloatLiteral),
        _ if !is_word(code.near(index, 0)) => None,
        Language::Rust => rust_rule(code, index),
        Language::C | Language::Cpp => cpp_rule(code, index, &own),
    };
    code.tokens.iter().enumerate().filter_map(|(i, token)| Some((token.at, rule_at(i)?))).collect()
}

fn look_up(table: &[(Rule, &str)], name: &str) -> Option<Rule> {
    table.iter().find(|(_, names)| is_one_of(name, names)).map(|&(rule, _)| rule)
}

fn is_float_literal(code: &Code, index: usize, language: Language) -> bool {
    let near = |offset| code.near(index, offset);
    let digits = near(0).trim_start_matches(['-', '+', '.']);
    if !digits.starts_with(|first: char| first.is_ascii_digit()) {
        return false;
    }
    let is_hex = digits.starts_with("0x") || digits.starts_with("0X");
    let marks = if is_hex { ['p', 'P', '.'] } else { ['e', 'E', '.'] };
    let is_float = near(0).trim_end_matches("size").contains(marks);
    if language != Language::Rust {
        return is_float && !digits.contains('_') && !near(1).starts_with('_');
    }
    let sign = isize::from(near(-1) == "-");
    let is_ours = near(-3 - sign) == "fx" && near(-2 - sign) == "!";
    let has_suffix = !is_hex && (digits.ends_with("f32") || digits.ends_with("f64"));
    (is_float || has_suffix) && !is_ours && near(-1) != "."
}

/// Functions that the file declares, or takes from our namespace.
fn own_functions<'a>(code: &Code<'a>) -> BTreeSet<&'a str> {
    let mut own = BTreeSet::new();
    for index in 0..code.tokens.len() {
        let near = |offset| code.near(index, offset);
        let type_at = if is_one_of(near(-1), "& *") && near(-2) == "Random" { -2 } else { -1 };
        let follows_type = is_word(near(type_at))
            && !is_one_of(near(-1), "return else do co_return and or not")
            && !(code.is_macro_body && index == 1);
        if (follows_type && near(1) == "(") || [near(-3), near(-2)] == ["using", "ss"] {
            own.insert(near(0));
        } else if [near(-2), near(-1), near(0)] == ["using", "namespace", "ss"] {
            own.extend(MATHS.split(' '));
        }
    }
    own
}

fn cpp_rule(code: &Code, index: usize, own: &BTreeSet<&str>) -> Option<Rule> {
    let near = |offset| code.near(index, offset);
    let name = near(0);
    if name == "FMath" && is_one_of(near(2), "Min Max Clamp Abs Sign Square") {
        return None;
    } else if name == "FMath" && near(2).contains("Rand") {
        return Some(Rule::Random);
    } else if is_object_class(name) && near(1) == "*" {
        return Some(Rule::ObjectPointer);
    } else if let Some(rule) = look_up(CPP_NAMES, name) {
        return Some(rule);
    }
    let is_called = near(1) == "(";
    let is_platforms = match near(-1) {
        "." | "->" => name == "Sort" && is_called,
        "::" => !is_word(near(-2)) || is_one_of(near(-2), "std ranges Algo return"),
        _ => is_called && !own.contains(name),
    };
    if !is_platforms {
        return None;
    }
    let is_variant = name.strip_suffix(['f', 'l']).is_some_and(|stem| is_one_of(stem, MATHS));
    look_up(CPP_FUNCTIONS, name).or(is_variant.then_some(Rule::PlatformMaths))
}

/// `UObject` or `AActor`, but not `UINT` or `AIState`.
fn is_object_class(name: &str) -> bool {
    matches!(name.as_bytes(), [b'U' | b'A', b'A'..=b'Z', b'a'..=b'z', ..])
}

fn rust_rule(code: &Code, index: usize) -> Option<Rule> {
    let near = |offset| code.near(index, offset);
    match near(0) {
        "rand" if near(1) == "::" => Some(Rule::Random),
        "Instant" if near(2) == "now" || near(-2) == "time" => Some(Rule::Clock),
        name => look_up(RUST_NAMES, name),
    }
}
