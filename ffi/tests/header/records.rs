//! Joins declarations to what a frozen game knows of them, for the writers of C and C++.

use std::collections::BTreeMap;

use samestep_core::config::{Field, Schema, Type};
use samestep_core::{Definition, Reflect};

use crate::declarations::{Body, Item, Member, Shape};

const LINE_WIDTH: usize = 100;

/// A record that only functions take or give, so that no game knows it.
pub(crate) struct Argument {
    name: &'static str,
    ty: Type,
    default: Vec<u8>,
}

impl Argument {
    pub(crate) fn of<T: Reflect>() -> Self {
        let name = std::any::type_name::<T>().rsplit("::").next().unwrap();
        Self { name, ty: T::ty(), default: bytemuck::bytes_of(&T::initial()).to_vec() }
    }
}

/// The records of one namespace.
pub(crate) struct Library<'a> {
    /// Each follows those that its fields name.
    items: Vec<&'a Item>,
    /// By name, for every type that is declared in the game or is a field there.
    types: BTreeMap<&'a str, &'a Type>,
    game: &'a Definition,
    arguments: &'a [Argument],
    /// The text of `samestep.h`.
    pub(crate) c_header: &'a str,
}

/// A part of a default value.
#[derive(Clone, Copy)]
pub(crate) struct Part<'a> {
    /// `None` inside one of the core's structs, such as a vector.
    pub(crate) shape: Option<&'a Shape>,
    pub(crate) ty: &'a Type,
    pub(crate) bytes: &'a [u8],
}

impl Part<'_> {
    /// A scalar's bits, with an integer's sign.
    pub(crate) fn number(self) -> i128 {
        let mut wide = [0; 16];
        wide[..self.bytes.len()].copy_from_slice(self.bytes);
        let is_signed = match self.ty {
            Type::Integer(integer) | Type::Enum(integer, _) => integer.signed,
            other => *other == Type::Fixed,
        };
        let spare = if is_signed { 128 - 8 * self.bytes.len() } else { 0 };
        i128::from_le_bytes(wide) << spare >> spare
    }

    /// A scalar's bits as a literal of C and C++.
    pub(crate) fn literal(self) -> String {
        match self.number() {
            number if *self.ty == Type::Bool => (number != 0).to_string(),
            number if number == i128::from(i64::MIN) => "INT64_MIN".to_owned(),
            number if number > i128::from(i32::MAX) && *self.ty != Type::Fixed => {
                format!("{number:#x}")
            }
            number => number.to_string(),
        }
    }

    pub(crate) fn is_zero(self) -> bool {
        self.bytes.iter().all(|&byte| byte == 0)
    }
}

impl<'a> Library<'a> {
    pub(crate) fn new(
        items: &'a [Item],
        game: &'a Definition,
        arguments: &'a [Argument],
        c_header: &'a str,
    ) -> Self {
        let types = arguments.iter().map(|argument| (argument.name, &argument.ty)).collect();
        let mut library = Self { items: Vec::new(), types, game, arguments, c_header };
        let mut met = Vec::new();
        items.iter().for_each(|item| library.place(item, items, &mut met));
        // Users come last, so going backwards meets a type's user before the type.
        for item in library.items.clone().into_iter().rev() {
            let Body::Record { id, members } = &item.body else { continue };
            if id.is_some() {
                library.types.insert(&item.name, library.declared(item).1.ty());
            }
            for (member, field) in members.iter().zip(library.fields(item)) {
                library.note(&member.shape, &field.ty);
            }
        }
        library
    }

    fn place(&mut self, item: &'a Item, all: &'a [Item], met: &mut Vec<&'a str>) {
        if met.contains(&item.name.as_str()) {
            return;
        }
        met.push(&item.name);
        for member in members(item) {
            let mut shape = &member.shape;
            let name = loop {
                match shape {
                    Shape::Array(element) => shape = element,
                    Shape::Named(name) | Shape::Ref(name) => break name,
                }
            };
            if let Some(needed) = all.iter().find(|other| other.name == *name) {
                self.place(needed, all, met);
            }
        }
        self.items.push(item);
    }

    fn note(&mut self, shape: &'a Shape, ty: &'a Type) {
        match (shape, ty) {
            (Shape::Array(shape), Type::Array(element, _)) => self.note(shape, element),
            (Shape::Named(name), _) => _ = self.types.insert(name, ty),
            _ => {}
        }
    }

    pub(crate) fn items(&self) -> impl Iterator<Item = &'a Item> {
        self.items.iter().copied()
    }

    pub(crate) fn item(&self, name: &str) -> Option<&'a Item> {
        self.items.iter().copied().find(|item| item.name == name)
    }

    /// Whether the game has it, as a type or in one.
    pub(crate) fn is_in_use(&self, item: &Item) -> bool {
        self.types.contains_key(item.name.as_str())
    }

    /// The first kind of a record that has an ID, and its schema.
    pub(crate) fn declared(&self, item: &Item) -> (&'static str, &'a Schema) {
        let Body::Record { id: Some(id), .. } = &item.body else { panic!("it has no ID") };
        let found = self.game.types().find(|(_, schema)| schema.id() == id);
        found.unwrap_or_else(|| panic!("`game_with_every_module` does not declare `{id}`"))
    }

    fn fields(&self, item: &Item) -> &'a [Field] {
        match self.types.get(item.name.as_str()) {
            Some(Type::Struct(fields)) => fields,
            _ => {
                panic!("`{}` has no ID, and is neither an `Argument` nor a public field", item.name)
            }
        }
    }

    /// Each member of a record, with its default.
    pub(crate) fn defaults(&self, item: &'a Item) -> Vec<(&'a Member, Part<'a>)> {
        let bytes = match &item.body {
            Body::Record { id: Some(_), .. } => self.declared(item).1.default_value(),
            _ => self.default_as_field(item),
        };
        let part = |(member, field): (&'a Member, &'a Field)| {
            let bytes = &bytes[field.offset..][..field.ty.size()];
            (member, Part { shape: Some(&member.shape), ty: &field.ty, bytes })
        };
        members(item).iter().zip(self.fields(item)).map(part).collect()
    }

    /// The default of a struct without an ID shows in a field that gives it no other.
    fn default_as_field(&self, item: &Item) -> &'a [u8] {
        if let Some(argument) = self.arguments.iter().find(|it| it.name == item.name) {
            return &argument.default;
        }
        let users = self.items.iter().skip_while(|other| other.name != item.name).skip(1);
        let records = users.filter(|user| !members(user).is_empty());
        for (member, mut part) in records.flat_map(|user| self.defaults(user)) {
            while let Type::Array(..) = part.ty {
                part = self.parts(part)[0];
            }
            if !member.has_default && self.named(part).is_some_and(|it| it.name == item.name) {
                return part.bytes;
            }
        }
        panic!("no public record has a field of type `{}` with that type's default", item.name)
    }

    /// The module's own record or enumeration that a part is.
    pub(crate) fn named(&self, part: Part<'_>) -> Option<&'a Item> {
        if let Some(Shape::Named(name)) = part.shape { self.item(name) } else { None }
    }

    /// A struct's fields, or an array's elements.
    pub(crate) fn parts(&self, whole: Part<'a>) -> Vec<Part<'a>> {
        match (whole.ty, whole.shape) {
            (Type::Array(ty, _), Some(Shape::Array(shape))) => (whole.bytes.chunks(ty.size()))
                .map(|bytes| Part { shape: Some(shape), ty, bytes })
                .collect(),
            (Type::Struct(fields), _) => (fields.iter().enumerate())
                .map(|(nth, Field { offset, ty, .. })| Part {
                    shape: self.named(whole).map(|item| &members(item)[nth].shape),
                    ty,
                    bytes: &whole.bytes[*offset..][..ty.size()],
                })
                .collect(),
            _ => Vec::new(),
        }
    }
}

fn members(item: &Item) -> &[Member] {
    if let Body::Record { members, .. } = &item.body { members } else { &[] }
}

/// What each generated file begins with.
pub(crate) fn notice(namespace: &str) -> String {
    format!(
        "// The records of `{namespace}`. Generated from modules/: change them there, then run\n\
         // {}\n// clang-format off\n",
        crate::BLESS
    )
}

pub(crate) fn comment(prefix: &str, lines: &[String]) -> String {
    lines.iter().map(|line| format!("{prefix} {line}").trim_end().to_owned() + "\n").collect()
}

/// A statement, broken after commas where it is too long.
pub(crate) fn wrapped(statement: &str) -> String {
    let indent = " ".repeat(statement.len() - statement.trim_start().len() + 4);
    let mut lines = vec![String::new()];
    for piece in statement.split_inclusive(", ") {
        let line = lines.last_mut().unwrap();
        if !line.is_empty() && line.len() + piece.len() > LINE_WIDTH {
            lines.push(format!("{indent}{piece}"));
        } else {
            line.push_str(piece);
        }
    }
    lines.iter().map(|line| format!("{}\n", line.trim_end())).collect()
}

/// `u8` is `uint8_t`, and so on.
pub(crate) fn integer_name(name: &str) -> Option<String> {
    let (sign, bits) = name.split_at(1);
    bits.parse::<u8>().ok().map(|_| format!("{}int{bits}_t", if sign == "u" { "u" } else { "" }))
}
