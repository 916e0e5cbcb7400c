//! The leaves of the syntax tree. Rules read these rather than the tree's shape, which macros
//! distort.

use std::ops::Range;

use tree_sitter::{LanguageError, Node, Parser};

use super::source::Language;

pub(super) struct Token<'a> {
    pub(super) text: &'a str,
    pub(super) at: usize,
}

/// Tokens without comments, directives and the contents of strings.
pub(super) struct Code<'a> {
    pub(super) tokens: Vec<Token<'a>>,
    pub(super) is_macro_body: bool,
}

impl<'a> Code<'a> {
    /// The token `offset` from `index`, or "" beyond the ends.
    pub(super) fn near(&self, index: usize, offset: isize) -> &'a str {
        self.tokens.get(index.wrapping_add_signed(offset)).map_or("", |token| token.text)
    }
}

#[derive(Default)]
pub(super) struct Parsed<'a> {
    /// The file, then each `#define`.
    pub(super) pieces: Vec<Code<'a>>,
    /// Where comments say `samestep-allow`, ascending.
    pub(super) allowances: Vec<usize>,
}

pub(super) fn is_word(text: &str) -> bool {
    text.starts_with(|first: char| first.is_alphabetic() || first == '_')
}

pub(super) fn is_one_of(text: &str, words: &str) -> bool {
    words.split(' ').any(|word| word == text)
}

pub(super) fn parse(text: &str, language: Language) -> Result<Parsed<'_>, LanguageError> {
    let mut parser = Parser::new();
    parser.set_language(&match language {
        Language::Rust => tree_sitter_rust::LANGUAGE.into(),
        Language::C | Language::Cpp => tree_sitter_cpp::LANGUAGE.into(),
    })?;
    let mut reader = Reader { text, language, parser, parsed: Parsed::default() };
    for body in reader.read(text, 0, false) {
        // Every replacement keeps the offsets.
        let plain = text[body.clone()].replace("\\\n", " \n").replace('#', " ") + ";";
        reader.read(&plain, body.start, true);
    }
    reader.parsed.allowances.sort();
    Ok(reader.parsed)
}

struct Reader<'a> {
    text: &'a str,
    language: Language,
    parser: Parser,
    parsed: Parsed<'a>,
}

impl Reader<'_> {
    /// Adds the piece that starts at `base`, and returns the macros that it defines.
    fn read(&mut self, piece: &str, base: usize, is_macro_body: bool) -> Vec<Range<usize>> {
        let tree = self.parser.parse(piece, None).expect("the parser has a language");
        let (mut tokens, mut macros, mut directive_end) = (Vec::new(), Vec::new(), 0);
        for leaf in leaves(tree.root_node()) {
            let (at, end) = (base + leaf.start_byte(), base + leaf.end_byte());
            let text = self.text.get(at..end).unwrap_or("");
            if leaf.kind().ends_with("comment") {
                let marks = text.match_indices("samestep-allow");
                self.parsed.allowances.extend(marks.map(|(offset, _)| at + offset));
            } else if at < directive_end || text.trim().is_empty() {
                continue;
            } else if text.starts_with('#') && self.language != Language::Rust {
                directive_end = end_of_directive(self.text, at);
                if text.ends_with("define") {
                    macros.push(end..directive_end);
                }
            } else {
                tokens.push(Token { text: if is_text(leaf) { "\"" } else { text }, at });
            }
        }
        drop_reflection_macros(&mut tokens);
        self.parsed.pieces.push(Code { tokens, is_macro_body });
        macros
    }
}

/// Their arguments, such as `UIMax = 1.5`, are for Unreal's editor and are never compiled.
fn drop_reflection_macros(tokens: &mut Vec<Token>) {
    let mut depth = None;
    tokens.retain(|token| {
        let Some(open) = depth else {
            let starts = is_one_of(token.text, "UCLASS USTRUCT UENUM UPROPERTY UFUNCTION UMETA");
            depth = starts.then_some(0);
            return !starts;
        };
        let open = open + i32::from(token.text == "(") - i32::from(token.text == ")");
        depth = (open > 0).then_some(open);
        false
    });
}

fn end_of_directive(text: &str, start: usize) -> usize {
    let mut ends = text[start..].match_indices('\n').map(|(offset, _)| start + offset);
    ends.find(|&end| !text[..end].ends_with('\\')).unwrap_or(text.len())
}

fn is_text(node: Node) -> bool {
    matches!(node.kind(), "string_literal" | "raw_string_literal" | "char_literal")
}

/// Without recursion, since nesting has no limit.
fn leaves(root: Node) -> Vec<Node> {
    let (mut cursor, mut found) = (root.walk(), Vec::new());
    loop {
        let node = cursor.node();
        let is_whole = is_text(node)
            || node.kind().ends_with("comment")
            || matches!(node.kind(), "user_defined_literal" | "lifetime");
        if !is_whole && cursor.goto_first_child() {
            continue;
        }
        found.push(node);
        while !cursor.goto_next_sibling() {
            if !cursor.goto_parent() {
                return found;
            }
        }
    }
}
