//! Tells a new release of the library from a change to the game.

use std::collections::BTreeSet;

use samestep_config::{Difference, Entry, Manifest, Type};

use crate::game::definition::predecessor;

/// Whether the differences are all in source digests, or follow from the library's revisions.
pub(crate) fn is_revision_only(differences: &[Difference], manifests: [&Manifest; 2]) -> bool {
    let on_both_sides = |difference: &Difference| difference.a.is_some() && difference.b.is_some();
    let mut differences = differences.iter().filter(|difference| difference.kind != "source");
    if !differences.clone().any(|found| found.kind == "library" && on_both_sides(found)) {
        return differences.next().is_none();
    }
    let entries = manifests.into_iter().flat_map(Manifest::entries);
    let families = library_families(entries.clone());
    let is_own = |id: &str| families.contains(family(id));
    let rows = entries.filter(|entry| entry.kind == "content" && entry.field.is_empty());
    let rows: BTreeSet<_> = rows.map(|entry| &entry.id).collect();
    differences.all(|difference| match difference.kind.as_str() {
        "module" | "profile" => false,
        "setting" | "content" => {
            is_own(&difference.id) && !on_both_sides(difference) && !rows.contains(&difference.id)
        }
        "system" if !is_own(&difference.id) => {
            let mut places = [&difference.a, &difference.b].into_iter().flatten();
            on_both_sides(difference) && places.any(|place| predecessor(place).is_some_and(is_own))
        }
        _ => is_own(&difference.id),
    })
}

fn family(id: &str) -> &str {
    id.split('.').next().unwrap_or(id)
}

/// The first words of the library's modules, and of the tables that its types refer to.
fn library_families<'a>(entries: impl Iterator<Item = &'a Entry> + Clone) -> BTreeSet<String> {
    let libraries = entries.clone().filter(|entry| entry.kind == "library");
    let mut families: BTreeSet<_> = libraries.map(|entry| family(&entry.id).to_owned()).collect();
    let own = entries.filter(|entry| families.contains(family(&entry.id)));
    let types: Vec<Type> = own.filter_map(|entry| entry.value.parse().ok()).collect();
    types.iter().for_each(|ty| add_tables(ty, &mut families));
    families
}

fn add_tables(ty: &Type, families: &mut BTreeSet<String>) {
    match ty {
        Type::Content(table) => _ = families.insert(family(table).to_owned()),
        Type::Array(element, _) => add_tables(element, families),
        Type::Struct(fields) => fields.iter().for_each(|field| add_tables(&field.ty, families)),
        _ => {}
    }
}
