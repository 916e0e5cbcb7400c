//! The values on which the sides of a desync disagree, and a summary of them by field.

use std::collections::{BTreeMap, BTreeSet};

use samestep_core::{SavedSnapshot, StateDifference};
use samestep_scripts::compare_snapshots;
use serde::Serialize;

/// Beyond these, the summary still counts every value and every entity is still marked.
const MAX_LISTED: usize = 50_000;
/// This many values of each field are listed even then.
const MIN_LISTED_A_FIELD: usize = 100;
/// Stands for a whole component or list that another side lacks.
const PRESENT: &str = "present";

/// A holder, a type's ID and a field.
type Place = [String; 3];

#[derive(Serialize)]
pub(super) struct Row {
    holder: String,
    path: String,
    /// Its position in the summary.
    field: usize,
    /// One for each side; `None` where it is absent.
    values: Vec<Option<String>>,
}

/// One field of one type, in any holder and any element of a list.
#[derive(Serialize)]
pub(super) struct Field {
    path: String,
    total: usize,
}

#[derive(Default)]
pub(super) struct Differences {
    pub(super) total: usize,
    pub(super) listed: Vec<Row>,
    pub(super) fields: Vec<Field>,
    /// The index and generation of each entity that differs.
    pub(super) entities: BTreeSet<[u32; 2]>,
}

impl Differences {
    /// Each value on which some side differs from the first, with the world's and players' first.
    pub(super) fn between(sides: &[&SavedSnapshot]) -> Self {
        let mut rows = merge(sides);
        // Fog follows from everything else, and would crowd out the cause.
        rows.sort_by_cached_key(|([holder, id, _], _)| (id == "rts.fog", handle(holder)));
        let (mut found, mut fields) =
            (Self { total: rows.len(), ..Self::default() }, BTreeMap::new());
        for ([holder, id, field], values) in rows {
            found.entities.extend(handle(&holder).filter(|&[_, generation]| generation != 0));
            let path = |field: &str| format!("{id} {field}").trim().to_owned();
            let number = *fields.entry(path(&without_indices(&field))).or_insert_with_key(|path| {
                found.fields.push(Field { path: path.clone(), total: 0 });
                found.fields.len() - 1
            });
            found.fields[number].total += 1;
            if found.listed.len() < MAX_LISTED || found.fields[number].total <= MIN_LISTED_A_FIELD {
                found.listed.push(Row { holder, path: path(&field), field: number, values });
            }
        }
        found
    }
}

/// Joins the comparisons of the first side with each of the others.
fn merge(sides: &[&SavedSnapshot]) -> Vec<(Place, Vec<Option<String>>)> {
    let Some((first, others)) = sides.split_first() else { return Vec::new() };
    let (mut places, mut known) = (Vec::new(), BTreeSet::new());
    let mut departures = vec![BTreeMap::new(); others.len()];
    for (other, departures) in others.iter().zip(&mut departures) {
        for difference in compare_snapshots(first, other, usize::MAX).differences {
            let StateDifference { holder, id, field, a, b, .. } = difference;
            let is_whole = field.is_empty() && a.is_some() != b.is_some();
            let [a, b] = [a, b].map(|it| it.map(|it| if is_whole { PRESENT.into() } else { it }));
            let place = [holder, id, field];
            if known.insert(place.clone()) {
                places.push((place.clone(), a));
            }
            departures.insert(place, b);
        }
    }
    let row = |(place, first): (Place, Option<String>)| {
        let others = departures.iter().map(|departures| match departures.get(&place) {
            Some(value) => value.clone(),
            None => first.clone().filter(|_| !lacks(departures, &place)),
        });
        let values = [first.clone()].into_iter().chain(others).collect();
        (place, values)
    };
    places.into_iter().map(row).collect()
}

/// Whether a side, by how it departs from the first, lacks the entity, the component or the
/// element that holds `place`. If so, its comparison says nothing of the fields inside.
fn lacks(departures: &BTreeMap<Place, Option<String>>, [holder, id, field]: &Place) -> bool {
    let find = |id: &str, field: &str| {
        departures.get(&[holder.as_str(), id, field].map(str::to_owned)).map(Option::as_deref)
    };
    let is_past_the_end = || {
        let index: usize = field.strip_prefix('[')?.split_once(']')?.0.parse().ok()?;
        Some(index >= find(id, "length")??.parse::<usize>().ok()?)
    };
    find("", "alive") == Some(Some("false"))
        || find(id, "") == Some(None)
        || is_past_the_end() == Some(true)
}

/// From `entity 12v1`; or from `entity 12`, with the generation zero.
fn handle(holder: &str) -> Option<[u32; 2]> {
    let handle = holder.strip_prefix("entity ")?;
    let (index, generation) = handle.split_once('v').unwrap_or((handle, "0"));
    Some([index.parse().ok()?, generation.parse().ok()?])
}

/// `[3].targets[0]` as `[].targets[]`.
fn without_indices(field: &str) -> String {
    let pieces = field.split('[').map(|piece| piece.find(']').map_or(piece, |end| &piece[end..]));
    pieces.collect::<Vec<_>>().join("[")
}
