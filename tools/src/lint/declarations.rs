//! Rules on what is declared where: mutable statics, and fields whose width is the platform's.

use std::collections::BTreeSet;

use super::rule::{Fault, Rule};
use super::source::Language;
use super::tokens::{Code, Token, is_one_of, is_word};

const PLATFORM_WIDTHS: &str = "size_t ssize_t ptrdiff_t intptr_t uintptr_t wchar_t SIZE_T";
const NO_VARIABLE: &str = "const constexpr using typedef template namespace extern operator friend";

#[derive(Clone, Copy, PartialEq)]
enum Scope {
    Namespace,
    Record,
    Body,
    Parentheses,
}

pub(super) fn faults(code: &Code, language: Language) -> Vec<Fault> {
    if language == Language::Rust { rust_faults(code) } else { cpp_faults(code) }
}

/// Checks the head of each statement: its tokens up to the first `;`, `=` or bracket.
fn cpp_faults(code: &Code) -> Vec<Fault> {
    let outermost = if code.is_macro_body { Scope::Body } else { Scope::Namespace };
    let (mut faults, mut scopes, mut aliases) = (Vec::new(), Vec::new(), BTreeSet::new());
    let mut head: Option<Vec<&Token>> = Some(Vec::new());
    let mut index = 0;
    while let Some(token) = code.tokens.get(index) {
        let scope = scopes.last().copied().unwrap_or(outermost);
        let near = |offset| code.near(index, offset);
        let in_template = token.text == "(" && head.as_deref().is_some_and(has_open_angle);
        if in_template || (near(1) == "(" && is_annotation(token.text)) {
            index = after_parentheses(code, index + usize::from(!in_template));
            continue;
        }
        if is_platform_width(code, index) {
            aliases.extend((near(-1) == "=").then_some(near(-2)));
            aliases.extend((near(-3) == "=" && near(-5) == "using").then_some(near(-4)));
            aliases.extend((near(-1) == "typedef").then_some(near(1)));
        }
        let mut opened = Scope::Body;
        if is_one_of(token.text, "; = { (") {
            let words = head.take().unwrap_or_default();
            opened = scope_opened_by(&words);
            if token.text != "{" || opened == Scope::Body {
                let has_value = near(1).starts_with(|first: char| first.is_ascii_digit());
                let is_constructed = scope == Scope::Body || (has_value && words.len() > 1);
                let is_variable = token.text != "(" || is_constructed;
                faults.extend(variable_fault(&words, scope, &aliases).filter(|_| is_variable));
            }
        }
        match token.text {
            "{" => scopes.push(opened),
            "(" => scopes.push(Scope::Parentheses),
            "}" | ")" => {
                scopes.pop();
                head = None;
            }
            _ => head.iter_mut().for_each(|words| words.push(token)),
        }
        let ends_block = token.text == "}" && !is_one_of(near(1), ", ) .");
        if ends_block || is_one_of(token.text, "; {") || (code.is_macro_body && token.text == ")") {
            head = Some(Vec::new());
        }
        index += 1;
    }
    faults
}

/// What stands before a declaration without being part of it, as `UPROPERTY(…)` does.
fn is_annotation(name: &str) -> bool {
    let is_macro = is_word(name) && name.len() > 3 && !name.contains(char::is_lowercase);
    is_macro || name == "alignas"
}

fn after_parentheses(code: &Code, open: usize) -> usize {
    let mut depth = 0;
    let close = code.tokens[open..].iter().position(|token| {
        depth += i32::from(token.text == "(") - i32::from(token.text == ")");
        depth == 0
    });
    close.map_or(code.tokens.len(), |offset| open + offset + 1)
}

fn is_platform_width(code: &Code, index: usize) -> bool {
    let name = code.near(index, 0);
    let is_lone_long = name == "long" && ![-1, 1].iter().any(|&o| code.near(index, o) == "long");
    is_lone_long || is_one_of(name, PLATFORM_WIDTHS)
}

fn mentions(head: &[&Token], words: &str) -> bool {
    head.iter().any(|token| is_one_of(token.text, words))
}

/// Whether a declaration is inside template arguments, as at the `(` of `function<void(int)>`.
fn has_open_angle(head: &[&Token]) -> bool {
    let count = |mark| head.iter().map(|token| token.text.matches(mark).count()).sum::<usize>();
    count('<') > count('>') && mentions(head, "static") && !mentions(head, "operator")
}

fn scope_opened_by(head: &[&Token]) -> Scope {
    if mentions(head, "namespace extern") {
        Scope::Namespace
    } else if mentions(head, "struct class union enum") {
        Scope::Record
    } else {
        Scope::Body
    }
}

fn variable_fault(head: &[&Token], scope: Scope, aliases: &BTreeSet<&str>) -> Option<Fault> {
    if head.len() < 2 || (head.len() < 4 && mentions(head, "struct class union")) {
        return None;
    }
    if scope == Scope::Namespace || mentions(head, "static thread_local") {
        let is_mutable = !mentions(head, NO_VARIABLE) && !mentions(head, "enum");
        return is_mutable.then_some((head[0].at, Rule::MutableStatic));
    }
    if scope != Scope::Record || mentions(head, "using typedef template operator") {
        return None;
    }
    let longs = head.iter().filter(|token| token.text == "long").count();
    let culprit = head[..head.len() - 1].iter().find(|token| {
        let name = token.text;
        (name == "long" && longs == 1) || is_one_of(name, PLATFORM_WIDTHS) || aliases.contains(name)
    });
    culprit.map(|token| (token.at, Rule::PlatformWidth))
}

fn rust_faults(code: &Code) -> Vec<Fault> {
    let (mut faults, mut depth) = (Vec::new(), 0);
    // The depth of the type or the static that is being declared.
    let (mut record, mut static_item) = (None, None);
    for (index, token) in code.tokens.iter().enumerate() {
        let mut report = |rule| faults.push((token.at, rule));
        match token.text {
            "{" | "(" | "[" => depth += 1,
            "}" | ")" | "]" => depth -= 1,
            "struct" | "enum" => record = Some(depth),
            "static" if code.near(index, 1) == "mut" => report(Rule::MutableStatic),
            "static" if code.near(index, -1) != "'" => static_item = Some(depth),
            "usize" | "isize" | "c_long" | "c_ulong"
                if record.is_some_and(|outer| depth > outer) && code.near(index, -1) != "as" =>
            {
                report(Rule::PlatformWidth);
            }
            name if static_item.is_some()
                && (name.starts_with("Atomic") || is_one_of(name, "Mutex RwLock Cell RefCell")) =>
            {
                report(Rule::MutableStatic);
            }
            _ => {}
        }
        if is_one_of(token.text, "; }") {
            record = record.filter(|&outer| depth > outer);
            static_item = static_item.filter(|&outer| depth > outer);
        }
    }
    faults
}
