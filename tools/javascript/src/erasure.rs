//! Turns TypeScript into JavaScript by blanking its types, so every line stays where it was.

use std::collections::BTreeSet;
use std::ops::Range;

use tree_sitter::{Node, Parser, Tree};

/// A byte of the file, and what is wrong there.
pub(crate) type Mistake = (usize, String);

/// Statements and members that are only types.
const TYPE_DECLARATIONS: [&str; 7] = [
    "interface_declaration",
    "type_alias_declaration",
    "ambient_declaration",
    "function_signature",
    "method_signature",
    "abstract_method_signature",
    "index_signature",
];

pub(crate) fn parse(text: &str) -> Tree {
    let mut parser = Parser::new();
    parser
        .set_language(&tree_sitter_typescript::LANGUAGE_TYPESCRIPT.into())
        .expect("the versions agree");
    parser.parse(text, None).expect("nothing cancels it")
}

fn children(node: Node<'_>) -> Vec<Node<'_>> {
    node.children(&mut node.walk()).filter(|child| !child.is_extra() || child.is_error()).collect()
}

fn child<'t>(node: Node<'t>, kind: &str) -> Option<Node<'t>> {
    children(node).into_iter().find(|child| child.kind() == kind)
}

fn is_only_types(declaration: Node<'_>) -> bool {
    let mut waiting = vec![declaration];
    while let Some(node) = waiting.pop() {
        let node = node.child_by_field_name("declaration").unwrap_or(node);
        match node.child_by_field_name("body").filter(|_| node.kind() == "internal_module") {
            Some(body) => waiting.extend(children(body).into_iter().filter(Node::is_named)),
            None if TYPE_DECLARATIONS.contains(&node.kind()) => {}
            None => return false,
        }
    }
    true
}

/// The first byte outside a comment that was not UTF-8.
pub(crate) fn first_misread(text: &str) -> Option<usize> {
    let tree = text.contains(char::REPLACEMENT_CHARACTER).then(|| parse(text))?;
    text.match_indices(char::REPLACEMENT_CHARACTER).map(|(at, _)| at).find(|&at| {
        let node = tree.root_node().descendant_for_byte_range(at, at + 1);
        node.is_none_or(|node| node.kind() != "comment")
    })
}

/// Each file that a module imports or exports from, with the byte at which it is named.
pub(crate) fn specifiers<'a>(tree: &Tree, text: &'a str) -> Vec<(usize, &'a str)> {
    let statements = children(tree.root_node()).into_iter();
    let sources = statements.filter_map(|statement| statement.child_by_field_name("source"));
    sources
        .map(|source| (source.start_byte(), text[source.byte_range()].trim_matches(['"', '\''])))
        .collect()
}

pub(crate) fn erase(text: &str) -> Result<String, Mistake> {
    let tree = parse(text);
    let mut wrong = Some(tree.root_node()).filter(Node::has_error);
    while let Some(node) = wrong {
        wrong = children(node).into_iter().find(Node::has_error);
        if node.is_missing() {
            return Err((node.start_byte(), format!("syntax error: expected `{}`", node.kind())));
        } else if wrong.is_none() {
            return Err((node.start_byte(), "syntax error".to_owned()));
        }
    }
    let mut eraser = Eraser { text, ..Eraser::default() };
    // No recursion, since a file may nest as deeply as it likes.
    let mut waiting = vec![tree.root_node()];
    while let Some(node) = waiting.pop() {
        waiting.extend(eraser.visit(node)?.into_iter().rev());
    }
    eraser.drop_imported_types(tree.root_node());
    Ok(eraser.finish())
}

#[derive(Default)]
struct Eraser<'a> {
    text: &'a str,
    /// Each is replaced by its text, and then by blanks up to its old length.
    edits: Vec<(Range<usize>, String)>,
    /// The names that the remaining code has, outside its imports and its lists of exports.
    values: BTreeSet<&'a str>,
    types: BTreeSet<&'a str>,
}

impl<'a> Eraser<'a> {
    fn text_of(&self, node: Node<'_>) -> &'a str {
        &self.text[node.byte_range()]
    }

    fn name_of(&self, node: Node<'_>) -> &'a str {
        node.child_by_field_name("name").map_or("", |name| self.text_of(name))
    }

    fn replace(&mut self, range: Range<usize>, text: impl Into<String>) {
        self.edits.push((range, text.into()));
    }

    fn blank(&mut self, node: Node<'_>) {
        self.replace(node.byte_range(), "");
    }

    /// The semicolon keeps the statements on either side apart.
    fn blank_statement(&mut self, node: Node<'_>) {
        self.replace(node.byte_range(), ";");
    }

    fn blank_with_comma(&mut self, node: Node<'_>) {
        self.blank(node);
        let after = std::iter::successors(node.next_sibling(), Node::next_sibling)
            .find(|it| !it.is_extra());
        after.filter(|after| after.kind() == ",").inspect(|&comma| self.blank(comma));
    }

    /// Returns the children that are still to be visited.
    fn visit<'t>(&mut self, node: Node<'t>) -> Result<Vec<Node<'t>>, Mistake> {
        let mut rest = children(node);
        let has = |kind: &str| rest.iter().any(|child| child.kind() == kind);
        let declared = node.child_by_field_name("declaration").unwrap_or(node);
        let unsupported =
            |what: &str| Err((node.start_byte(), format!("{what} are not supported in scripts")));
        match node.kind() {
            _ if !node.is_named() => {}
            "identifier" | "shorthand_property_identifier" => {
                self.values.insert(self.text_of(node));
            }
            _ if is_only_types(declared) => {
                self.types.insert(self.name_of(declared));
                self.blank_statement(node);
            }
            "import_statement" | "export_statement" if has("type") => self.blank_statement(node),
            "public_field_definition" if has("declare") || has("abstract") => {
                self.blank_statement(node)
            }
            "import_statement" if has("import_require_clause") => {
                return unsupported("imports by `require`");
            }
            "import_statement" | "export_clause" => {}
            "internal_module" | "module" | "import_alias" => {
                return unsupported("namespaces with values");
            }
            "decorator" => return unsupported("decorators"),
            "type_annotation"
            | "type_predicate_annotation"
            | "asserts_annotation"
            | "type_parameters"
            | "type_arguments"
            | "implements_clause"
            | "accessibility_modifier"
            | "override_modifier" => self.blank(node),
            "required_parameter" if has("this") && has("type_annotation") => {
                self.blank_with_comma(node)
            }
            "as_expression" | "satisfies_expression" | "non_null_expression" => {
                self.replace(rest[0].end_byte()..node.end_byte(), "");
                return Ok(vec![rest[0]]);
            }
            "enum_declaration" => return Ok(self.rewrite_enum(node)),
            kind => {
                if kind == "arrow_function" {
                    self.keep_arrow_on_its_line(node, &mut rest);
                } else if kind == "method_definition" && self.name_of(node) == "constructor" {
                    self.assign_parameter_properties(node);
                }
                let may_be_marked = kind.ends_with("_parameter")
                    || [
                        "public_field_definition",
                        "method_definition",
                        "variable_declarator",
                        "abstract_class_declaration",
                    ]
                    .contains(&kind);
                let marks = rest.iter().filter(|it| {
                    may_be_marked && ["?", "!", "readonly", "abstract"].contains(&it.kind())
                });
                marks.for_each(|&mark| self.blank(mark));
                return Ok(rest);
            }
        }
        Ok(Vec::new())
    }

    /// No line may end before `=>`, so the closing bracket moves to the end of a long result type.
    fn keep_arrow_on_its_line(&mut self, arrow: Node<'_>, rest: &mut Vec<Node<'_>>) {
        let [parameters, result] =
            ["parameters", "return_type"].map(|it| arrow.child_by_field_name(it));
        if let (Some(parameters), Some(result)) = (parameters, result)
            && result.end_position().row > parameters.end_position().row
        {
            self.replace(parameters.end_byte() - 1..result.end_byte(), "");
            self.replace(result.end_byte()..result.end_byte(), ")");
            rest.retain(|child| child.id() != result.id());
        }
    }

    /// `constructor(private size: number)` also sets `this.size`.
    fn assign_parameter_properties(&mut self, constructor: Node<'_>) {
        let [Some(parameters), Some(body)] =
            ["parameters", "body"].map(|it| constructor.child_by_field_name(it))
        else {
            return;
        };
        let is_property = |parameter: &Node<'_>| {
            ["accessibility_modifier", "override_modifier", "readonly"]
                .iter()
                .any(|it| child(*parameter, it).is_some())
        };
        let properties = children(parameters).into_iter().filter(is_property);
        let names = properties
            .filter_map(|it| it.child_by_field_name("pattern"))
            .map(|it| self.text_of(it));
        let assignments: String = names.map(|name| format!(";this.{name} = {name};")).collect();
        let calls_super = |statement: &Node<'_>| {
            let callee =
                statement.named_child(0).and_then(|call| call.child_by_field_name("function"));
            callee.is_some_and(|callee| callee.kind() == "super")
        };
        let at = children(body)
            .into_iter()
            .find(calls_super)
            .map_or(body.start_byte() + 1, |it| it.end_byte());
        self.replace(at..at, assignments);
    }

    /// Returns the members' values.
    fn rewrite_enum<'t>(&mut self, declaration: Node<'t>) -> Vec<Node<'t>> {
        let (name, mut values) = (self.name_of(declaration), Vec::new());
        let Some(body) = declaration.child_by_field_name("body") else { return values };
        self.values.insert(name);
        let head = format!("const {name} = (({name}, $) => {{");
        self.replace(declaration.start_byte()..body.start_byte() + 1, head);
        let members = children(body);
        let written = members
            .iter()
            .filter_map(|it| it.child_by_field_name("value"))
            .map(|it| self.text_of(it));
        let words: BTreeSet<_> =
            written.flat_map(|it| it.split(|c: char| !c.is_alphanumeric() && c != '_')).collect();
        for member in members {
            if !member.is_named() {
                (member.kind() == ",").then(|| self.blank(member));
                continue;
            }
            let value = member.child_by_field_name("value");
            let key = self.text_of(member.child_by_field_name("name").unwrap_or(member));
            let quoted =
                if key.starts_with(['"', '\'']) { key.to_owned() } else { format!("\"{key}\"") };
            // A later value may name this member alone.
            let is_named = words.contains(key) && value.is_none_or(|it| it.kind() != "string");
            let local = if is_named { format!("const {key} = ") } else { String::new() };
            let start = format!("{local}{name}[{quoted}] = $ = (");
            let end = format!("); if (typeof $ === \"number\") {name}[$] = {quoted};");
            let value_span =
                value.map_or(member.end_byte()..member.end_byte(), |it| it.byte_range());
            self.replace(
                member.start_byte()..value_span.start,
                start + if value.is_some() { "" } else { "$ + 1" },
            );
            self.replace(value_span.end..value_span.end, end);
            values.extend(value);
        }
        self.replace(
            body.end_byte() - 1..body.end_byte(),
            format!("return {name}; }})({{}}, -1);"),
        );
        values
    }

    /// As TypeScript does, it takes what is imported but never used as a value for a type.
    fn drop_imported_types(&mut self, program: Node<'_>) {
        let statements: Vec<_> =
            children(program).into_iter().filter(|it| child(*it, "type").is_none()).collect();
        for statement in &statements {
            let is_local = statement.child_by_field_name("source").is_none();
            let exported = child(*statement, "export_clause").map(children).unwrap_or_default();
            for specifier in exported.into_iter().filter(Node::is_named) {
                let name = self.name_of(specifier);
                if child(specifier, "type").is_some()
                    || is_local && self.types.contains(name) && !self.values.contains(name)
                {
                    self.blank_with_comma(specifier);
                } else if is_local {
                    self.values.insert(name);
                }
            }
        }
        for (statement, clause) in
            statements.iter().filter_map(|it| Some((*it, child(*it, "import_clause")?)))
        {
            let named = child(clause, "named_imports").map(children).unwrap_or_default();
            let whole = child(clause, "namespace_import").and_then(|it| child(it, "identifier"));
            let is_used = |node: &Node<'_>| {
                let local = node
                    .child_by_field_name("alias")
                    .or(node.child_by_field_name("name"))
                    .unwrap_or(*node);
                child(*node, "type").is_none() && self.values.contains(self.text_of(local))
            };
            let (used, unused): (Vec<_>, Vec<_>) =
                named.into_iter().filter(Node::is_named).partition(is_used);
            if used.is_empty() && !whole.iter().chain(&child(clause, "identifier")).any(is_used) {
                self.blank_statement(statement);
            } else {
                unused.into_iter().for_each(|specifier| self.blank_with_comma(specifier));
            }
        }
    }

    fn finish(mut self) -> String {
        self.edits.sort_by_key(|(range, _)| (range.start, range.end));
        let (mut out, mut done) = (String::with_capacity(self.text.len()), 0);
        for (range, text) in &self.edits {
            out.push_str(&self.text[done..range.start.max(done)]);
            out.push_str(text);
            let old = self.text[range.start.max(done)..range.end.max(done)].chars().enumerate();
            let blanks = old.filter(|&(nth, letter)| nth >= text.len() || letter == '\n');
            out.extend(blanks.map(|(_, letter)| if letter == '\n' { '\n' } else { ' ' }));
            done = range.end.max(done);
        }
        out + &self.text[done..]
    }
}
