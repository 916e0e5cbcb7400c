//! How the triggers of two scenarios or matches differ, quoting their files.

use std::collections::{BTreeMap, BTreeSet};

use samestep_core::Setup;
use samestep_core::config::Difference;

use super::Scenario;
use crate::document::Document;
use crate::text::Fault;
use crate::triggers;
use crate::triggers::syntax::{Label, Tree};

/// The lists of a program, in its order.
const KINDS: [&str; 3] = ["region", "variable", "trigger"];
/// The parts of a trigger, after its name.
const TRIGGER_KEYS: [&str; 5] = ["on", "if", "do", "once", "enabled"];

impl<L> Scenario<L> {
    /// Each region, variable and part of a trigger that differs in `other`, with the first line on
    /// which it does. It finds nothing if either's triggers cannot be parsed.
    pub fn compare_triggers(&self, other: &Self) -> Vec<Difference> {
        compare([self.program(), other.program()], [Some(&self.document), Some(&other.document)])
    }

    /// The same against a running match, which is the first side. A match has no source text, so
    /// each side shows the first word that differs.
    pub fn compare_triggers_with(&self, setup: &Setup) -> Vec<Difference> {
        let saved = match triggers::code(setup) {
            [] => super::triggers::program(&[], ""),
            code => Tree::from_bytes(code),
        };
        compare([saved, self.program()], [None, Some(&self.document)])
    }
}

fn compare(programs: [Result<Tree, Fault>; 2], sides: [Option<&Document>; 2]) -> Vec<Difference> {
    let [Ok(ours), Ok(theirs)] = programs else { return Vec::new() };
    let mut comparison = Comparison { sides, differences: Vec::new() };
    for ((kind, a), b) in KINDS.into_iter().zip(&ours.children).zip(&theirs.children) {
        comparison.lists(kind, [a, b]);
    }
    comparison.differences
}

struct Comparison<'a> {
    sides: [Option<&'a Document>; 2],
    differences: Vec<Difference>,
}

impl Comparison<'_> {
    fn has_both_sources(&self) -> bool {
        self.sides.iter().all(Option::is_some)
    }

    fn quote(&self, side: usize, tree: &Tree) -> String {
        let word = match &tree.label {
            Label::Number(number) => number.to_string(),
            Label::Text(word) | Label::Name(word) | Label::Call(word) | Label::Form(word) => {
                format!("`{word}`")
            }
        };
        let Some(document) = self.sides[side] else { return word };
        let place = document.place(Fault::new(tree.at, ""));
        if !self.has_both_sources() {
            return format!("{word} ({}:{})", place.file(), place.line());
        }
        let line = place.excerpt().lines().next().unwrap_or_default().trim();
        match document.origin(tree.at) {
            (_, 0) => format!("`{line}` (line {})", place.line()),
            (file, _) => format!("`{line}` ({file}:{})", place.line()),
        }
    }

    fn note(&mut self, kind: &str, id: String, [a, b]: [Option<String>; 2]) {
        self.differences.push(Difference::new(kind, id, a, b));
    }

    fn lists(&mut self, kind: &str, lists: [&Tree; 2]) {
        let named = lists.map(|list| {
            list.children.iter().map(|tree| (name(tree), tree)).collect::<BTreeMap<_, _>>()
        });
        for id in named.iter().flat_map(BTreeMap::keys).collect::<BTreeSet<_>>() {
            match named.each_ref().map(|side| side.get(id).copied()) {
                [Some(a), Some(b)] => self.declarations(kind, [a, b]),
                found => {
                    let quoted =
                        |side: usize| Some(self.quote(side, found[side]?.children.first()?));
                    self.note(kind, (*id).to_owned(), [0, 1].map(quoted));
                }
            }
        }
        let [ours, theirs] = lists.map(|list| {
            let is_shared = |id: &&str| named.iter().all(|side| side.contains_key(id));
            list.children.iter().map(name).filter(is_shared)
        });
        if let Some((a, b)) = ours.zip(theirs).find(|(a, b)| a != b) {
            let orders = [format!("{a} before {b}"), format!("{b} before {a}")];
            self.note("order", format!("{kind}s"), orders.map(Some));
        }
    }

    fn declarations(&mut self, kind: &str, pair: [&Tree; 2]) {
        let id = name(pair[0]);
        if kind != "trigger" {
            return self.parts(kind, id.to_owned(), pair, false);
        }
        for (position, key) in (1..).zip(TRIGGER_KEYS) {
            // A flag that is left out has no line of its own.
            let is_flag = matches!(key, "once" | "enabled");
            if let [Some(a), Some(b)] = pair.map(|it| it.children.get(position)) {
                self.parts(kind, format!("{id}.{key}"), [a, b], is_flag);
            }
        }
    }

    fn parts(&mut self, kind: &str, id: String, [a, b]: [&Tree; 2], is_flag: bool) {
        let Some(found) = first_difference(a, b) else { return };
        let describe = |side: usize| match found[side] {
            None => "nothing more".to_owned(),
            Some(flag) if is_flag => flag.name().unwrap_or_default().to_owned(),
            Some(Tree { label: Label::Number(number), .. })
                if kind == "region" && self.has_both_sources() =>
            {
                number.to_string()
            }
            Some(tree) => self.quote(side, tree),
        };
        self.note(kind, id, [0, 1].map(describe).map(Some));
    }
}

fn name(declaration: &Tree) -> &str {
    declaration.children.first().and_then(|name| name.name().ok()).unwrap_or_default()
}

/// The first nodes that differ. A side has none if it ends where the other continues.
fn first_difference<'a>(a: &'a Tree, b: &'a Tree) -> Option<[Option<&'a Tree>; 2]> {
    if a.label != b.label {
        return Some([Some(a), Some(b)]);
    }
    let shared = a.children.len().min(b.children.len());
    let rest = [a, b].map(|tree| tree.children.get(shared));
    let inner = a.children.iter().zip(&b.children).find_map(|(a, b)| first_difference(a, b));
    inner.or(rest.iter().any(Option::is_some).then_some(rest))
}
