//! The parser's position in the tokens, and the basic ways to advance it.

use samestep_core::config::suggestion;

use super::lexer::{Kind, Token, short_name};
use super::tree::too_deep;
use super::{Checked, Label, Tree, refuse};
use crate::triggers::limits::MAX_DEPTH;

/// Keywords, which cannot be names.
pub(in crate::triggers) const RESERVED: [&str; 14] = [
    "and", "as", "else", "end", "for", "if", "in", "not", "of", "or", "sorted", "then", "to",
    "where",
];

pub(super) struct Parser {
    /// The last is a line end.
    tokens: Vec<Token>,
    next: usize,
    depth: usize,
}

impl Parser {
    /// Reads all of `tokens` with one rule.
    pub(super) fn whole(
        mut tokens: Vec<Token>,
        rule: impl FnOnce(&mut Self) -> Checked<Tree>,
    ) -> Checked<Tree> {
        if tokens.is_empty() {
            tokens.push(Token { kind: Kind::LineEnd, at: 0, end: 0 });
        }
        let mut parser = Self { tokens, next: 0, depth: 0 };
        let tree = rule(&mut parser)?;
        if parser.is_finished() { Ok(tree) } else { parser.expected("nothing more") }
    }

    pub(super) fn is_finished(&self) -> bool {
        self.next + 1 == self.tokens.len()
    }

    pub(super) fn token(&self) -> &Token {
        &self.tokens[self.next]
    }

    /// The word or symbol that comes next; empty if it is neither.
    pub(super) fn peek(&self) -> &str {
        match &self.token().kind {
            Kind::Word(word) => word,
            Kind::Symbol(symbol) => symbol,
            _ => "",
        }
    }

    /// Whether the next word begins a dotted name. That makes it a name even if it is reserved.
    pub(super) fn is_dot_next_but_one(&self) -> bool {
        self.tokens.get(self.next + 1).is_some_and(|token| token.kind == Kind::Symbol("."))
    }

    /// Takes a field's path and its colon, as in `to:` or `slots[2].size:`, if those come next.
    pub(super) fn field(&mut self) -> Checked<Option<Tree>> {
        let (at, mut path, mut rest) = (self.token().at, String::new(), &self.tokens[self.next..]);
        loop {
            let kinds: [_; 3] = std::array::from_fn(|ahead| rest.get(ahead).map(|next| &next.kind));
            let (step, length) = match kinds {
                [Some(Kind::Word(word)), ..] if path.is_empty() => (word.clone(), 1),
                _ if path.is_empty() => return Ok(None),
                [Some(Kind::Symbol(".")), Some(Kind::Word(word)), _] => (format!(".{word}"), 2),
                [Some(Kind::Symbol("[")), Some(Kind::Number(index)), Some(Kind::Symbol("]"))] => {
                    (format!("[{index}]"), 3)
                }
                [Some(Kind::Symbol(":")), ..] => break,
                _ => return Ok(None),
            };
            path += &step;
            rest = &rest[length..];
        }
        self.next = self.tokens.len() - rest.len() + 1;
        Ok(Some(Tree::leaf(Label::Name(short_name(&path, at)?), at, at)))
    }

    pub(super) fn advance(&mut self) -> Token {
        let token = self.token().clone();
        self.next += usize::from(!self.is_finished());
        token
    }

    pub(super) fn take(&mut self, word: &str) -> bool {
        let is_next = self.peek() == word;
        self.next += usize::from(is_next);
        is_next
    }

    pub(super) fn require(&mut self, word: &str) -> Checked<()> {
        if self.take(word) { Ok(()) } else { self.expected(&format!("`{word}`")) }
    }

    /// Takes whichever of `words` is next.
    pub(super) fn one_of(&mut self, what: &str, words: &[&'static str]) -> Checked<&'static str> {
        if let Some(word) = words.iter().find(|word| self.take(word)) {
            return Ok(word);
        }
        match suggestion(self.peek(), words.iter().copied()) {
            hint if hint.is_empty() => self.expected(&format!("{what} ({})", words.join(", "))),
            hint => refuse(self.token().at, format!("`{}` is not {what}{hint}", self.peek())),
        }
    }

    pub(super) fn skip_line_ends(&mut self) {
        while self.token().kind == Kind::LineEnd && !self.is_finished() {
            self.next += 1;
        }
    }

    pub(super) fn expected<T>(&self, what: &str) -> Checked<T> {
        let found = match &self.token().kind {
            Kind::Symbol("=") => "`=`; compare with `==`, and assign with `set`".to_owned(),
            Kind::Word(_) | Kind::Symbol(_) => format!("`{}`", self.peek()),
            Kind::Number(_) | Kind::Seconds(_) => "a number".to_owned(),
            Kind::Text { .. } => "text".to_owned(),
            Kind::LineEnd => "the end of the line".to_owned(),
        };
        refuse(self.token().at, format!("expected {what}, but found {found}"))
    }

    pub(super) fn name(&mut self) -> Checked<Tree> {
        let Kind::Word(name) = self.token().kind.clone() else { return self.expected("a name") };
        let Token { at, end, .. } = self.advance();
        Ok(Tree::leaf(Label::Name(name), at, end))
    }

    /// A stable ID, such as `game.cargo`, as one name.
    pub(super) fn id(&mut self) -> Checked<Tree> {
        let first = self.name()?;
        let mut id = first.name()?.to_owned();
        while self.take(".") {
            id = short_name(&format!("{id}.{}", self.name()?.name()?), first.at)?;
        }
        Ok(Tree::leaf(Label::Name(id), first.at, self.end()))
    }

    /// Where the last token that was taken ends.
    pub(super) fn end(&self) -> usize {
        self.tokens[self.next.saturating_sub(1)].end
    }

    /// Runs a rule that may recurse, within the depth limit.
    pub(super) fn deeper(
        &mut self,
        rule: impl FnOnce(&mut Self) -> Checked<Tree>,
    ) -> Checked<Tree> {
        if self.depth == MAX_DEPTH {
            return too_deep(self.token().at);
        }
        self.depth += 1;
        let tree = rule(self);
        self.depth -= 1;
        tree
    }

    /// A call that ends with the last token that was taken.
    pub(super) fn call(&self, function: &str, at: usize, arguments: Vec<Tree>) -> Checked<Tree> {
        let mut tree = Tree::nested(Label::Call(short_name(function, at)?), at, arguments)?;
        tree.span[1] = self.end();
        Ok(tree)
    }
}

pub(super) fn form(form: &str, at: usize, parts: Vec<Tree>) -> Checked<Tree> {
    Tree::nested(Label::Form(form.to_owned()), at, parts)
}
