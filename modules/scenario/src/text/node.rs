//! A scenario's values, each with its place in the file.

use std::ops::RangeInclusive;

use samestep_core::config::{ConfigError, Integer, Schema, Type, Value, suggestion};
use samestep_core::math::Vector2;
use samestep_core::{Definition, Player, Reflect};

use super::error::Fault;

/// One value of a scenario, with its key. Each way of reading it fails with a [`Fault`] at its place.
#[derive(Clone, Debug)]
pub struct Node {
    /// The elements of a list share its key.
    pub(crate) key: String,
    pub(crate) key_at: usize,
    pub(crate) at: usize,
    pub(crate) body: Body,
}

#[derive(Clone, Debug)]
pub(crate) enum Body {
    /// A string, a bool, or a number as its digits.
    Text(String),
    List(Vec<Node>),
    Table(Vec<Node>),
}

/// Ends an error about an unknown name with the nearest known one, or else with some to choose from.
pub(crate) fn choices<'a>(unknown: &str, known: impl Iterator<Item = &'a str>) -> String {
    const LISTED: usize = 12;
    let known: Vec<_> = known.collect();
    let nearest = suggestion(unknown, known.iter().copied());
    match known.len() {
        _ if !nearest.is_empty() => nearest,
        0 => "; it has none".to_owned(),
        1..=LISTED => format!("; it has {}", known.join(", ")),
        count => format!("; it has {} and {} more", known[..LISTED].join(", "), count - LISTED),
    }
}

impl Node {
    /// Its key. The elements of a list share the list's.
    pub fn key(&self) -> &str {
        &self.key
    }

    /// Adds `bytes` to its offset and its children's, to match where its file lies in the combined
    /// text.
    pub(crate) fn shift(&mut self, bytes: usize) {
        (self.key_at, self.at) = (self.key_at + bytes, self.at + bytes);
        if let Body::List(inner) | Body::Table(inner) = &mut self.body {
            inner.iter_mut().for_each(|node| node.shift(bytes));
        }
    }

    /// An error that points at its value.
    pub fn fault(&self, cause: impl AsRef<str>) -> Fault {
        Fault::new(self.at, format!("{}: {}", self.key, cause.as_ref()))
    }

    /// An error that points at its key.
    pub fn key_fault(&self, message: impl Into<String>) -> Fault {
        Fault::new(self.key_at, message)
    }

    /// A string, `true` or `false`, or a number as its digits.
    pub fn text(&self) -> Result<&str, Fault> {
        match &self.body {
            Body::Text(text) => Ok(text),
            _ => Err(self.fault("expected one value, not a list or a table")),
        }
    }

    /// The values in a table.
    pub fn members(&self) -> Result<&[Node], Fault> {
        match &self.body {
            Body::Table(members) => Ok(members),
            _ => Err(self.fault("expected a table of keys and values")),
        }
    }

    /// The tables of a `[[key]]` array, or the elements of any list.
    pub fn entries(&self) -> Result<&[Node], Fault> {
        match &self.body {
            Body::List(entries) => Ok(entries),
            _ => Err(self.fault(format!("begin each entry with `[[{}]]`", self.key))),
        }
    }

    /// Refuses a table that has any other key.
    pub fn allow_only(&self, keys: &[&str]) -> Result<(), Fault> {
        let Some(stray) = self.members()?.iter().find(|member| !keys.contains(&&*member.key))
        else {
            return Ok(());
        };
        let mut mend = suggestion(&stray.key, keys.iter().copied());
        if mend.is_empty() {
            mend = format!("; the keys of {} are {}", self.title(), keys.join(", "));
        }
        Err(stray.key_fault(format!("unknown key `{}`{mend}", stray.key)))
    }

    fn title(&self) -> String {
        if self.key.contains(' ') { self.key.clone() } else { format!("[[{}]]", self.key) }
    }

    /// The member of a table that has this key.
    pub fn get(&self, key: &str) -> Option<&Node> {
        self.members().ok()?.iter().find(|member| member.key == key)
    }

    /// Like `get`, for a required key.
    pub fn require(&self, key: &str) -> Result<&Node, Fault> {
        self.get(key).ok_or_else(|| self.key_fault(format!("this {} needs `{key}`", self.title())))
    }

    /// The one member that has any of these keys.
    pub fn one_of(&self, keys: &[&str]) -> Result<Option<&Node>, Fault> {
        let mut given = self.members()?.iter().filter(|member| keys.contains(&&*member.key));
        match (given.next(), given.next()) {
            (Some(a), Some(b)) => {
                Err(b.key_fault(format!("give `{}` or `{}`, not both", a.key, b.key)))
            }
            (only, _) => Ok(only),
        }
    }

    /// Reads each entry of the array `[[key]]` in this table.
    pub(crate) fn each<T>(
        &self,
        key: &str,
        read: impl FnMut(&Node) -> Result<T, Fault>,
    ) -> Result<Vec<T>, Fault> {
        self.get(key).map_or(Ok(&[][..]), Node::entries)?.iter().map(read).collect()
    }

    pub(crate) fn value(&self) -> Value {
        match &self.body {
            Body::Text(text) => Value::Text(text.clone()),
            Body::List(elements) => Value::List(elements.iter().map(Node::value).collect()),
            Body::Table(members) => Value::Table(
                members.iter().map(|member| (member.key.clone(), member.value())).collect(),
            ),
        }
    }

    /// Writes its value into `bytes`, which hold a value of type `ty`.
    pub fn write(&self, ty: &Type, bytes: &mut [u8]) -> Result<(), Fault> {
        ty.write(&self.key, &self.value(), bytes)
            .map_err(|error| self.find(&error.id()[self.key.len()..]).0.blame(&error))
    }

    /// Its value as any type that a record can hold.
    pub fn read<T: Reflect>(&self) -> Result<T, Fault> {
        let mut value = T::initial();
        self.write(&T::ty(), bytemuck::bytes_of_mut(&mut value)).map(|()| value)
    }

    /// A point, written `[x, y]`.
    pub fn point(&self) -> Result<Vector2, Fault> {
        match &self.body {
            Body::List(numbers) if numbers.len() == 2 => self.read(),
            Body::List(numbers) if numbers.len() > 2 => {
                let (count, mend) = (numbers.len(), "write the decimal mark as a point");
                Err(self.fault(format!("expected [x, y], not {count} numbers; {mend}")))
            }
            _ => Err(self.fault("expected a point, as [x, y]")),
        }
    }

    /// A whole number within `range`.
    pub fn whole(&self, range: RangeInclusive<u64>) -> Result<u64, Fault> {
        let mut bytes = [0; 8];
        let outcome = self.write(&Type::Integer(Integer { bytes: 8, signed: false }), &mut bytes);
        let number = u64::from_le_bytes(bytes);
        let is_integer = self.text().is_ok_and(|text| text.parse::<i128>().is_ok());
        match outcome {
            Ok(()) if range.contains(&number) => Ok(number),
            Err(fault) if !is_integer => Err(fault),
            _ => {
                let (text, low, high) = (self.text()?, range.start(), range.end());
                Err(self.fault(format!("{text} is out of range: {low} to {high}")))
            }
        }
    }

    /// The `tick` of an entry. Tick 0 is the start, which takes no input.
    pub fn tick(&self) -> Result<u32, Fault> {
        Ok(self.require("tick")?.whole(1..=u32::MAX.into())? as u32)
    }

    /// The `player` of an entry, from `lowest` to `players`.
    pub fn player(&self, lowest: u8, players: u8) -> Result<Player, Fault> {
        let node = self.require("player")?;
        match node.whole(0..=u64::MAX)? {
            0 if lowest > 0 => Err(node.fault("players are numbered from 1")),
            number if number > u64::from(players) => {
                Err(node.fault(format!("there is no player {number}, as `players` is {players}")))
            }
            number => Ok(Player(number as u8)),
        }
    }

    /// The `fields` of an entry as a value of `schema`. Those left out take their defaults.
    pub fn fields(&self, schema: &Schema, game: &Definition) -> Result<Vec<u8>, Fault> {
        let mut bytes = schema.default_value().to_vec();
        let Some(fields) = self.get("fields") else { return Ok(bytes) };
        fields.members()?;
        fields.require_whole_lists(schema.ty())?;
        fields.write(schema.ty(), &mut bytes)?;
        for leaf in schema.ty().leaves() {
            if let Type::Content(table) = leaf.ty
                && game.config().format(leaf.ty, &bytes[leaf.span()]).starts_with('#')
            {
                return Err(fields.find(&leaf.path).0.unknown_row(table, game));
            }
        }
        Ok(bytes)
    }

    /// A short list, such as `[1, 2]` for a vector of three, is more likely a typo than a request
    /// for the default.
    fn require_whole_lists(&self, ty: &Type) -> Result<(), Fault> {
        match (&self.body, ty) {
            (Body::List(values), Type::Struct(fields)) if values.len() != fields.len() => {
                Err(self.fault(format!("give all {} fields of `{ty}`, or name them", fields.len())))
            }
            (Body::List(values), Type::Struct(fields)) => values
                .iter()
                .zip(fields)
                .try_for_each(|(value, field)| value.require_whole_lists(&field.ty)),
            (Body::List(values), Type::Array(element, _)) => {
                values.iter().try_for_each(|value| value.require_whole_lists(element))
            }
            (Body::Table(_), Type::Struct(fields)) => fields.iter().try_for_each(|field| {
                self.get(&field.name).map_or(Ok(()), |value| value.require_whole_lists(&field.ty))
            }),
            _ => Ok(()),
        }
    }

    /// The error for naming a row that `table` lacks. It lists the rows that the table has.
    pub fn unknown_row(&self, table: &str, game: &Definition) -> Fault {
        let name = self.text().unwrap_or_default();
        let rows = game.config().tables().iter().filter(|rows| rows.schema().id() == table);
        let hint = choices(name, rows.flat_map(|rows| rows.names()).map(String::as_str));
        self.fault(format!("`{table}` has no row `{name}`{hint}"))
    }

    /// The node furthest along a path such as `weapon.range` or `slots[2]`, and the rest of it.
    pub(crate) fn find<'a>(&self, path: &'a str) -> (&Node, &'a str) {
        let step = path.strip_prefix('.').unwrap_or(path);
        let found = match &self.body {
            Body::Text(_) => None,
            Body::List(elements) => step.strip_prefix('[').and_then(|step| {
                let (index, rest) = step.split_once(']')?;
                Some(elements.get(index.parse::<usize>().ok()?)?.find(rest))
            }),
            // A key may have dots of its own, so several can lead some way along the path.
            Body::Table(members) => (members.iter())
                .filter_map(|member| {
                    let rest = step.strip_prefix(&member.key)?;
                    (rest.is_empty() || rest.starts_with(['.', '['])).then(|| member.find(rest))
                })
                .min_by_key(|(_, rest)| rest.len()),
        };
        found.unwrap_or((self, path))
    }

    /// Points `error` at this node's key or at its value, whichever is at fault.
    pub(crate) fn blame(&self, error: &ConfigError) -> Fault {
        let is_key = error.is_unknown_id() || matches!(self.body, Body::Table(_));
        Fault::new(if is_key { self.key_at } else { self.at }, error.to_string())
    }
}
