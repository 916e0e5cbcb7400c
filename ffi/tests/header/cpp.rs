//! Writes records as C++.

use std::collections::BTreeSet;
use std::fs;

use heck::ToShoutySnakeCase;
use samestep_core::config::{Type, exact_decimal};

use crate::declarations::{Body, Item, Shape, Variant};
use crate::records::{Library, Part, comment, integer_name, notice, wrapped};

/// A file `MODULE/NAME.inc` here holds the member functions of the record `NAME`.
pub(crate) const MEMBERS: &str = "ffi/members";

pub(crate) fn header(library: &Library<'_>, namespace: &str) -> String {
    let mut text = notice(namespace);
    text +=
        &format!("#pragma once\n\n#include \"../reflect.hpp\"\n\nnamespace ss::{namespace} {{\n\n");
    let mut declared = BTreeSet::new();
    for item in library.items() {
        declared.insert(item.name.as_str());
        // Tables may refer to each other in a circle.
        for table in tables_named(item).into_iter().filter(|&table| declared.insert(table)) {
            text += &format!("struct {table};\n\n");
        }
        text += &comment("///", &item.comment);
        text += &match &item.body {
            Body::Record { id, .. } => record(library, item, id.as_deref()),
            Body::Enum { integer, variants } => enumeration(library, item, integer, variants),
        };
        text += "\n";
    }
    text + &format!("}}  // namespace ss::{namespace}\n")
}

fn tables_named(item: &Item) -> Vec<&str> {
    fn table(shape: &Shape) -> Option<&str> {
        match shape {
            Shape::Array(element) => table(element),
            Shape::Ref(name) => Some(name),
            Shape::Named(_) => None,
        }
    }
    let Body::Record { members, .. } = &item.body else { return Vec::new() };
    members.iter().filter_map(|member| table(&member.shape)).collect()
}

fn enumeration(library: &Library<'_>, item: &Item, integer: &str, variants: &[Variant]) -> String {
    let mut text =
        format!("enum class {} : std::{} {{\n", item.name, integer_name(integer).unwrap());
    for Variant { name, comment: lines, value } in variants {
        text += &format!("{}    {name} = {value},\n", comment("    ///", lines));
    }
    text += "};\n";
    // One that no record holds is a plain integer in the field lists of the games that store it.
    if library.is_in_use(item) {
        let names: Vec<_> = variants.iter().map(|variant| variant.name.as_str()).collect();
        text += &wrapped(&format!("SAMESTEP_ENUM({}, {});", item.name, names.join(", ")));
    }
    text
}

fn record<'a>(library: &Library<'a>, item: &'a Item, id: Option<&str>) -> String {
    let (mut body, mut arguments) = (String::new(), vec![item.name.clone()]);
    arguments.extend(id.map(|id| format!("{id:?}")));
    for (member, part) in library.defaults(item) {
        let is_implied = !member.has_default && matches!(part.ty, Type::Struct(_));
        let value = if is_implied { "{}".to_owned() } else { value(library, part) };
        let ty = type_name(&member.shape, part.ty);
        body += &comment("    ///", &member.comment);
        body += &wrapped(&format!("    {ty} {} = {value};", member.name));
        arguments.push(member.name.clone());
    }
    let functions =
        crate::in_repository(MEMBERS).join(format!("{}/{}.inc", item.namespace, item.name));
    if functions.exists() {
        body += "\n";
        body += &fs::read_to_string(functions).unwrap().replace("\r\n", "\n");
    }
    let kind = id.map_or("struct", |_| library.declared(item).0).to_shouty_snake_case();
    let gap = if body.is_empty() { "" } else { "\n" };
    format!("struct {} {{{gap}{body}}};\n", item.name)
        + &wrapped(&format!("SAMESTEP_{kind}({});", arguments.join(", ")))
}

fn type_name(shape: &Shape, ty: &Type) -> String {
    match (shape, ty) {
        (Shape::Array(shape), Type::Array(element, count)) => {
            format!("std::array<{}, {count}>", type_name(shape, element))
        }
        (Shape::Ref(table), _) => format!("Ref<{table}>"),
        (_, Type::Bool) => "bool".to_owned(),
        (Shape::Named(name), _) => {
            integer_name(name).map_or(name.clone(), |it| format!("std::{it}"))
        }
        (Shape::Array(_), _) => panic!("`{ty}` is not an array"),
    }
}

fn value<'a>(library: &Library<'a>, part: Part<'a>) -> String {
    let parts = || {
        let values: Vec<_> = library.parts(part).iter().map(|&it| value(library, it)).collect();
        values.join(", ")
    };
    match part.ty {
        Type::Struct(_) => format!("{{{}}}", parts()),
        // A struct's own default need not be zero.
        Type::Array(element, _) if part.is_zero() && !matches!(**element, Type::Struct(_)) => {
            "{}".to_owned()
        }
        Type::Array(..) => format!("{{{{{}}}}}", parts()),
        _ if matches!(part.shape, Some(Shape::Named(name)) if name == "Timer") => "{}".to_owned(),
        Type::Fixed => fixed(part),
        Type::Enum(_, variants) => {
            let chosen = variants.iter().find(|(_, value)| i128::from(*value) == part.number());
            format!("{}::{}", library.named(part).expect("a public enum").name, chosen.unwrap().0)
        }
        Type::Handle | Type::Content(_) => {
            assert!(part.is_zero(), "a default cannot refer to an entity or a row");
            "{}".to_owned()
        }
        _ => part.literal(),
    }
}

fn fixed(part: Part<'_>) -> String {
    let raw = part.number() as i64;
    match 32_u32.saturating_sub(raw.trailing_zeros()) {
        0 => (raw >> 32).to_string(),
        bits @ ..=4 if raw.abs() < 1 << 48 => {
            format!("Fixed({}) / {}", raw >> (32 - bits), 1 << bits)
        }
        _ => format!("Fixed::from_raw({}) /* {} */", part.literal(), exact_decimal(raw)),
    }
}
