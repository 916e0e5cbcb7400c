//! Writes records as C.

use heck::{ToShoutySnakeCase, ToSnakeCase};
use samestep_core::config::{Field, Type};

use crate::declarations::{Body, Item, Shape, Variant};
use crate::records::{Library, Part, comment, integer_name, notice, wrapped};

/// Those that `samestep.h` declares. The others, such as a box, are spelt out.
const CORE_STRUCTS: [&str; 7] =
    ["Entity", "Quaternion", "Random", "Segment", "Transform", "Vector", "Vector2"];

const GUIDE: &str = "//
// For each struct `NAME`, `NAME_default()` gives its default value, and `NAME_descriptor()` its
// `ss_type`. A tag has only the descriptor. A later version may add fields to the end of a struct,
// and then refuses the old one. A field that is marked `fixed` holds a 32.32 number.
";

pub(crate) fn header(library: &Library<'_>, namespace: &str) -> String {
    let guard = format!("SAMESTEP_{}_H", namespace.to_shouty_snake_case());
    let mut text = notice(namespace) + GUIDE;
    text += &format!("#ifndef {guard}\n#define {guard}\n\n#include \"../samestep.h\"\n\n");
    for item in library.items() {
        text += &comment("//", &item.comment);
        text += &match &item.body {
            Body::Record { id, members } => match id {
                Some(id) if members.is_empty() => descriptor(
                    item,
                    &format!("    static const ss_type type = SS_TAG_TYPE({id:?});\n"),
                ),
                _ => record(library, item, id.as_deref()),
            },
            Body::Enum { integer, variants } => enumeration(item, integer, variants),
        };
        text += "\n";
    }
    text + "#endif\n"
}

fn c_name(item: &Item) -> String {
    format!("ss_{}_{}", item.namespace, item.name.to_snake_case())
}

fn enumeration(item: &Item, integer: &str, variants: &[Variant]) -> String {
    let mut text = format!("typedef {} {};\n", integer_name(integer).unwrap(), c_name(item));
    for Variant { name, comment: lines, value } in variants {
        let name = format!("{}_{name}", c_name(item)).to_ascii_uppercase();
        let value = if *value < 0 { format!("({value})") } else { value.to_string() };
        text += &format!("{}#define {name} {value}\n", comment("//", lines));
    }
    text
}

fn record<'a>(library: &Library<'a>, item: &'a Item, id: Option<&str>) -> String {
    let name = c_name(item);
    // C99 allows a name one typedef, and `samestep.h` has it if a function takes the struct.
    let is_named = library.c_header.contains(&format!("typedef struct {name} {name};"));
    let (start, end) =
        if is_named { ("", String::new()) } else { ("typedef ", format!(" {name}")) };
    let (mut text, mut fields) = (format!("{start}struct {name} {{\n"), String::new());
    let mut values = Vec::new();
    for (member, part) in library.defaults(item) {
        text += &comment("    //", &member.comment);
        text += &format!("    {};\n", declarator(library, part, member.name.clone()));
        fields += &format!("        SS_FIELD({name}, {}, \"{}\"),\n", member.name, part.ty);
        values.push(value(library, part));
    }
    text += &format!("}}{end};\n\n");
    let initial = wrapped(&format!("    static const {name} initial = {{{}}};", values.join(", ")));
    let Some(id) = id else {
        return text
            + &format!(
                "static inline {name} {name}_default(void) {{\n{initial}    return initial;\n}}\n"
            );
    };
    let ty = wrapped(&format!(
        "    static const ss_type type = {{{id:?}, SS_KEY_WITH_FIELDS, sizeof initial, fields, {}, &initial}};",
        values.len()
    ));
    let fields = format!("    static const ss_field fields[] = {{\n{fields}    }};\n");
    text += &descriptor(item, &(initial + &fields + &ty));
    text += &format!("\nstatic inline {name} {name}_default(void) {{\n");
    text + &format!("    return *(const {name}*){name}_descriptor()->initial;\n}}\n")
}

fn descriptor(item: &Item, body: &str) -> String {
    format!(
        "static inline const ss_type* {}_descriptor(void) {{\n{body}    return &type;\n}}\n",
        c_name(item)
    )
}

fn declarator<'a>(library: &Library<'a>, part: Part<'a>, name: String) -> String {
    let ty = match (part.ty, part.shape, library.named(part)) {
        (.., Some(item)) => c_name(item),
        (Type::Array(_, count), ..) => {
            return declarator(library, library.parts(part)[0], format!("{name}[{count}]"));
        }
        (Type::Bool, ..) => "bool".to_owned(),
        (Type::Fixed, ..) => "int64_t /* fixed */".to_owned(),
        (Type::Content(table), ..) => format!("uint64_t /* the key of a row of `{table}` */"),
        (Type::Integer(integer), ..) => integer_name(&integer.to_string()).unwrap(),
        (_, Some(Shape::Named(core)), _) if CORE_STRUCTS.contains(&core.as_str()) => {
            format!("ss_{}", core.to_snake_case())
        }
        (Type::Struct(fields), ..) => {
            let members = fields.iter().zip(library.parts(part));
            let member = |(field, part): (&Field, _)| declarator(library, part, field.name.clone());
            format!("struct {{ {}; }}", members.map(member).collect::<Vec<_>>().join("; "))
        }
        (other, ..) => panic!("C has no name for `{other}`"),
    };
    format!("{ty} {name}")
}

fn value<'a>(library: &Library<'a>, part: Part<'a>) -> String {
    match part.ty {
        Type::Struct(_) | Type::Array(..) => {
            let mut values: Vec<_> =
                library.parts(part).iter().map(|&it| value(library, it)).collect();
            if matches!(part.ty, Type::Array(..)) && part.is_zero() {
                values.truncate(1);
            }
            format!("{{{}}}", values.join(", "))
        }
        Type::Handle => "{0, 0}".to_owned(),
        Type::Fixed if part.number() == 1 << 32 => "SS_FIXED_ONE".to_owned(),
        _ => part.literal(),
    }
}
