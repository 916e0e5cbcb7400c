//! Regions, variables and triggers, in a scenario or in a file of their own.

use samestep_core::math::{Box2, Fixed, Vector2};
use samestep_core::{Bool, Definition, Setup};

use super::scripts::Scripts;
use crate::document::Document;
use crate::text::{Body, Node};
use crate::text::{Fault, ScenarioError};
use crate::triggers::syntax::{self, Label, Tree};
use crate::triggers::{self, Checker};

/// The keys that need the module. Regions alone do not, since expectations may be all that use them.
pub(super) const RUNNING_KEYS: [&str; 4] = ["triggers", "trigger", "variables", "player_variables"];
pub(super) const FILE_KEYS: [&str; 5] =
    ["$schema", "regions", "variables", "player_variables", "trigger"];

/// Loads a match's triggers from a JSON file. `path` names it in errors.
///
/// It is checked against the game, which must have [the module](crate::install_triggers), and
/// against the players, map and starting units that `setup` has.
pub fn set_triggers(
    setup: &mut Setup,
    game: &Definition,
    path: &str,
    bytes: &[u8],
) -> Result<(), ScenarioError> {
    let mut document = Document::default();
    let root = document.add_json(path, bytes, &FILE_KEYS)?;
    let mut read = || {
        if !triggers::is_installed(game) {
            return Err(root.key_fault("this game has not installed `rts.triggers`"));
        }
        let program = program(&[&root], document.text())?;
        Checker::new(&program, game, setup)?.require_regions_on_map()?;
        triggers::add_to(setup, &program)
    };
    read().map_err(|fault| document.place(fault))
}

/// Those of the first root run first.
pub(super) fn program(roots: &[&Node], text: &str) -> Result<Tree, Fault> {
    let mut scripts = Scripts::new(text);
    let (mut regions, mut variables, mut triggers) = (Vec::new(), Vec::new(), Vec::new());
    for root in roots {
        let table = |key| root.get(key).map_or(Ok(&[][..]), Node::members);
        for node in table("regions")? {
            regions.push(region(node)?);
        }
        for (key, form) in [("variables", "variable"), ("player_variables", "player variable")] {
            for node in table(key)? {
                let parts =
                    vec![syntax::name(&node.key, node.key_at)?, first_value(node, &mut scripts)?];
                variables.push(Tree::declaration(form, node.key_at, parts));
            }
        }
        triggers.extend(root.each("trigger", |entry| trigger(entry, &mut scripts))?);
    }
    // The order of keys must change no hash.
    for named in [&mut regions, &mut variables] {
        named.sort_by(|a, b| a.children[0].name().ok().cmp(&b.children[0].name().ok()));
    }
    let lists = [regions, variables, triggers].map(|list| Tree::declaration("list", 0, list));
    Ok(Tree::declaration("program", 0, lists.into()))
}

fn constant(number: Fixed, at: usize) -> Tree {
    Tree::leaf(Label::Number(number), at, at)
}

fn region(node: &Node) -> Result<Tree, Fault> {
    let node = &Node { key: format!("region {}", node.key), ..node.clone() };
    node.allow_only(&["center", "radius", "from", "to"])?;
    node.one_of(&["center", "from"]).and(node.one_of(&["radius", "to"]))?;
    let numbers = if node.get("from").or(node.get("to")).is_some() {
        let corners = (node.require("from")?.point()?, node.require("to")?.point()?);
        let Box2 { low, high } = Box2::from_corners(corners.0, corners.1);
        vec![low.x, low.y, high.x, high.y]
    } else {
        let (center, radius) = (node.require("center")?.point()?, node.require("radius")?);
        match radius.read::<Fixed>()? {
            metres if metres < Fixed::ZERO => return Err(radius.fault("it cannot be negative")),
            metres => vec![center.x, center.y, metres],
        }
    };
    let name = syntax::name(&node.key["region ".len()..], node.key_at)?;
    let parts = [name].into_iter().chain(numbers.into_iter().map(|n| constant(n, node.at)));
    Ok(Tree::declaration("region", node.key_at, parts.collect()))
}

/// A number, true, false, a point, or a string that holds an expression.
fn first_value(node: &Node, scripts: &mut Scripts) -> Result<Tree, Fault> {
    let is_number =
        scripts.file[node.at..].starts_with(|c: char| c.is_ascii_digit() || "+-".contains(c));
    match &node.body {
        Body::Text(_) if is_number => Ok(constant(node.read()?, node.at)),
        Body::Text(_) => scripts.expression(node),
        _ => {
            let Vector2 { x, y } = node.point()?;
            let parts = vec![constant(x, node.at), constant(y, node.at)];
            let mut tree = Tree::declaration("", node.at, parts);
            tree.label = Label::Call("point".to_owned());
            Ok(tree)
        }
    }
}

fn trigger(entry: &Node, scripts: &mut Scripts) -> Result<Tree, Fault> {
    entry.allow_only(&["name", "on", "if", "do", "once", "enabled"])?;
    let flag = |key, default: bool| -> Result<Tree, Fault> {
        let given = entry.get(key).map(Node::read::<Bool>).transpose()?;
        syntax::name(&given.map_or(default, |flag| flag.get()).to_string(), entry.at)
    };
    let name = entry.require("name")?;
    let conditions = entry.get("if").map_or(Ok(Vec::new()), |node| scripts.lines(node))?;
    let conditions = conditions.iter().map(syntax::expression).collect::<Result<_, _>>()?;
    let parts = vec![
        syntax::name(name.text()?, name.at)?,
        syntax::event(&scripts.script(entry.require("on")?)?)?,
        Tree::declaration("list", entry.at, conditions),
        syntax::actions(&scripts.lines(entry.require("do")?)?)?,
        flag("once", false)?,
        flag("enabled", true)?,
    ];
    Ok(Tree::declaration("trigger", entry.key_at, parts))
}
