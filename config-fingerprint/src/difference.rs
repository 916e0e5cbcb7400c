//! How two manifests differ, and whether their owners may play together.

use std::collections::BTreeMap;
use std::fmt;

use crate::manifest::{Entry, Manifest, escape};

/// One thing that two sides disagree on. It prints as `units.rifle.speed: host 4, you 4.5`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Difference {
    /// The [kind](Entry::kind) of thing.
    pub kind: String,
    /// Its stable ID, down to the field.
    pub id: String,
    /// The value on the first side, the host.
    pub a: Option<String>,
    /// The value on the second side, the one that joins.
    pub b: Option<String>,
}

impl Difference {
    /// A difference found outside a manifest, such as in a match's set-up.
    pub fn new(kind: &str, id: String, a: Option<String>, b: Option<String>) -> Self {
        Self { kind: kind.to_owned(), id, a, b }
    }

    /// Describes it in one line, with `a` and `b` as the names of the two sides.
    pub fn describe(&self, a: &str, b: &str) -> String {
        self.line([a, b], [&format!("in {a}"), &format!("in {b}")])
    }

    fn line(&self, [a, b]: [&str; 2], [place_a, place_b]: [&str; 2]) -> String {
        let subject = match self.kind.as_str() {
            "setting" | "content" => self.id.clone(),
            kind => format!("{kind} {}", self.id),
        };
        let show = |value: &str| if value.is_empty() { "\"\"".to_owned() } else { escape(value) };
        match (&self.a, &self.b) {
            (Some(left), Some(right)) => {
                format!("{subject}: {a} {}, {b} {}", show(left), show(right))
            }
            (Some(_), None) => format!("{subject}: missing {place_b}"),
            (None, _) => format!("{subject}: missing {place_a}"),
        }
    }
}

impl fmt::Display for Difference {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.line(["host", "you"], ["on the host", "here"]))
    }
}

/// Why a player may not join.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Refusal {
    /// One side, or both, has opted out of lockstep.
    #[error("a game with the local profile can neither host nor join")]
    LocalProfile,
    /// The manifests differ. It prints a line for each difference.
    #[error("{}", .0.iter().map(ToString::to_string).collect::<Vec<_>>().join("\n"))]
    Mismatch(Vec<Difference>),
}

impl Manifest {
    /// Every difference between this manifest, the host's, and `other`, in canonical order.
    pub fn compare(&self, other: &Manifest) -> Vec<Difference> {
        let mut pairs: BTreeMap<_, [Option<&Entry>; 2]> = BTreeMap::new();
        for (side, manifest) in [self, other].into_iter().enumerate() {
            for entry in manifest.entries() {
                pairs.entry(entry.place()).or_default()[side] = Some(entry);
            }
        }
        let mut differences = Vec::new();
        let mut missing_row = None;
        for ((_, kind, id, field), sides) in pairs {
            let [a, b] = sides.map(|entry| entry.map(|entry| entry.value.clone()));
            // A missing row is one difference, not one for each of its fields.
            if a == b || missing_row == Some((kind, id)) {
                continue;
            }
            if field.is_empty() && (a.is_none() || b.is_none()) {
                missing_row = Some((kind, id));
            }
            let id = if field.is_empty() { id.to_owned() } else { format!("{id}.{field}") };
            differences.push(Difference::new(kind, id, a, b));
        }
        differences
    }

    /// Decides, as the host, whether the owner of `joiner` may play.
    pub fn admit(&self, joiner: &Manifest) -> Result<(), Refusal> {
        if self.has_local_profile() || joiner.has_local_profile() {
            return Err(Refusal::LocalProfile);
        }
        let differences = self.compare(joiner);
        if differences.is_empty() { Ok(()) } else { Err(Refusal::Mismatch(differences)) }
    }
}
