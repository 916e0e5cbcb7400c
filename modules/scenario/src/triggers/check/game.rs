//! The names that the game declares: settings, fields, events, and its own actions and functions.

use std::collections::BTreeMap;
use std::sync::Arc;

use samestep_core::config::{self, Key, Schema, SettingValue, suggestion};
use samestep_core::math::Fixed;
use samestep_core::{Definition, Kind, RawType};

use super::{Checker, NO_UNITS, unknown};
use crate::text::Fault;
use crate::triggers::extensions::{self, ACTION, FUNCTION};
use crate::triggers::fields::{Field, saturated};
use crate::triggers::program::{Expression, GameCall, Operation, Source};
use crate::triggers::syntax::{Checked, Label, Tree};
use crate::triggers::value::{Text, Type};

pub(super) fn added(game: &Definition) -> BTreeMap<(&str, &str), Arc<config::Type>> {
    let entries = game.manifest().entries().iter();
    (entries.filter(|entry| [ACTION, FUNCTION].contains(&&*entry.kind)))
        .filter_map(|entry| Some(((&*entry.kind, &*entry.id), Arc::new(entry.value.parse().ok()?))))
        .collect()
}

impl<'a> Checker<'a> {
    pub(super) fn schema(&self, kind: Kind, id: &str, tree: &Tree) -> Checked<&'a Schema> {
        let schema = self.game.schema(kind, Key::of(id));
        schema
            .map_or_else(|| unknown(tree, kind.name(), self.game.schemas(kind).map(Schema::id)), Ok)
    }

    fn field_of(
        &mut self,
        id: &str,
        ty: &config::Type,
        path: &str,
        tree: &Tree,
    ) -> Checked<Arc<Field>> {
        let refuse = |cause| Fault::new(tree.at, format!("{id}: {cause}"));
        let (offset, ty) = ty.locate(path).map_err(refuse)?;
        let place = (id.to_owned(), offset, ty.size(), matches!(ty, config::Type::Array(..)));
        if let Some(field) = self.fields.get(&place) {
            return Ok(field.clone());
        }
        let field = Field::new(offset, ty, self.game).map_err(refuse)?;
        Ok(self.fields.entry(place).or_insert(Arc::new(field)).clone())
    }

    /// `event.a.b`, if that is what `tree` is.
    pub(super) fn event_field(&mut self, tree: &Tree) -> Checked<Option<Expression>> {
        let Some((id, name)) = self.event.and_then(|id| Some((id, tree.dotted_name()?))) else {
            return Ok(None);
        };
        let (Some(path), [owner]) = (name.strip_prefix("event."), &tree.children[..]) else {
            return Ok(None);
        };
        let ty = self.schema(Kind::Event, id, tree)?.ty();
        match self.field_of(id, ty, path, tree) {
            Ok(field) => Ok(Some(read(Source::Event, field, Vec::new()))),
            // As in `event.victim.owner`, the rest may be a member of the field's value.
            Err(_) if path.contains('.') && self.event_field(owner).is_ok() => Ok(None),
            Err(mistake) => Err(mistake),
        }
    }

    pub(super) fn setting(&self, id: &Tree) -> Checked<Expression> {
        let shared = |setting: &&config::Setting| !setting.is_local();
        let config = self.game.config();
        match config.setting(Key::of(id.text()?)).filter(shared).map(config::Setting::value) {
            Some(SettingValue::Bool(truth)) => Ok(Expression::constant(*truth)),
            Some(SettingValue::Integer(whole)) => {
                Ok(Expression::constant(saturated((*whole).into())))
            }
            Some(SettingValue::Fixed(raw)) => Ok(Expression::constant(Fixed::from_raw(*raw))),
            Some(SettingValue::Text(text)) => Ok(Expression::constant(Text::new(text))),
            _ => {
                let known = config.settings().iter().filter(shared).map(config::Setting::id);
                unknown(id, "shared setting", known)
            }
        }
    }

    pub(super) fn has(&mut self, unit: &Tree, id: &Tree) -> Checked<Expression> {
        let unit = self.typed(unit, Type::UNIT)?;
        let key = self.schema(Kind::Component, id.text()?, id)?.key();
        Ok(Expression::new(Type::TRUTH, Operation::Has(key), vec![unit]))
    }

    /// A field of a unit's component, a player's or the world's singleton, or a unit type.
    pub(super) fn field(&mut self, holder: Option<&Tree>, path: &Tree) -> Checked<Expression> {
        let (text, mut operands, mut kind) = (path.text()?, Vec::new(), Kind::Singleton);
        if let Some(tree) = holder {
            let holder = self.expression(tree)?;
            if holder.ty == Type::UNIT_TYPE {
                let Some(row) = self.unit_types().map(config::Table::schema) else {
                    return tree.refuse(NO_UNITS);
                };
                let field = self.field_of("unit type", row.ty(), text, path)?;
                let table = RawType { key: row.key(), size: row.size() };
                return Ok(read(Source::Row(table), field, vec![holder]));
            }
            let is_players = [Type::PLAYER, Type::NUMBER].contains(&holder.ty);
            kind = if is_players { Kind::PlayerSingleton } else { Kind::Component };
            let ty = if is_players { Type::PLAYER } else { Type::UNIT };
            operands.push(self.convert(holder, ty, tree)?);
        }
        let mut splits = text.rmatch_indices('.').map(|(dot, _)| (&text[..dot], &text[dot + 1..]));
        let found =
            splits.find_map(|(id, rest)| Some((self.game.schema(kind, Key::of(id))?, rest)));
        let Some((schema, rest)) = found else {
            let id = text.rsplit_once('.').map_or(text, |(id, _)| id);
            let hint = suggestion(id, self.game.schemas(kind).map(Schema::id));
            return path
                .refuse(format!("expected a {}'s ID, a dot and a field{hint}", kind.name()));
        };
        let source = Source::State(kind, RawType { key: schema.key(), size: schema.size() });
        Ok(read(source, self.field_of(schema.id(), schema.ty(), rest, path)?, operands))
    }

    pub(super) fn game_function(&mut self, tree: &Tree) -> Checked<Expression> {
        let (call, arguments) = self.game_call(FUNCTION, tree)?;
        Ok(Expression::new(Type::NUMBER, Operation::Function(call), arguments))
    }

    pub(super) fn game_call(
        &mut self,
        kind: &str,
        tree: &Tree,
    ) -> Checked<(GameCall, Vec<Expression>)> {
        let ((id, given), what) = (tree.call(), kind.replace('-', " "));
        let Some(ty) = self.added.get(&(kind, id)).cloned() else {
            let known = self.added.keys().filter(|(other, _)| *other == kind).map(|(_, id)| *id);
            let cause = format!("this game has no {what} `{id}`{}", suggestion(id, known));
            return Err(Fault::new(tree.at, cause).unknown_to_game());
        };
        let (mut fields, mut arguments) = (Vec::<Arc<Field>>::new(), Vec::new());
        for argument in given {
            let ("field", [name, value]) = argument.form() else {
                return argument
                    .refuse(format!("name the field that this fills: `{id}` has `{ty}`"));
            };
            let field = self.field_of(&format!("{what} {id}"), &ty, name.name()?, name)?;
            if fields.iter().any(|earlier| Arc::ptr_eq(earlier, &field)) {
                return name.refuse(format!("`{}` is given twice; remove one", name.name()?));
            }
            if let Ok(text) = value.text() {
                field.admit(text).or_else(|cause| value.refuse(cause))?;
            }
            if let Label::Number(number) = value.label
                && let Some(check) = extensions::number_check(self.game, id, name.name()?)
            {
                check(self.setup, number).or_else(|cause| value.refuse(cause))?;
            }
            arguments.push(self.typed(value, field.ty())?);
            fields.push(field);
        }
        Ok((GameCall { key: extensions::key(kind, id), fields }, arguments))
    }
}

fn read(source: Source, field: Arc<Field>, holder: Vec<Expression>) -> Expression {
    Expression::new(field.ty(), Operation::Read(source, field), holder)
}
