//! The grammar of events and actions.

use super::lexer::Kind;
use super::parser::{Parser, form};
use super::{Checked, Tree, refuse};

const ACTIONS: [&str; 14] = [
    "set", "let", "spawn", "order", "remove", "start", "stop", "enable", "disable", "message",
    "victory", "for", "if", "call",
];
const EVENTS: [&str; 7] = ["start", "tick", "every", "timer", "unit", "player", "event"];

impl Parser {
    pub(super) fn event(&mut self) -> Checked<Tree> {
        let at = self.token().at;
        match self.one_of("an event", &EVENTS)? {
            "tick" if self.is_finished() => form("tick", at, vec![]),
            word @ ("tick" | "every") => form(word, at, vec![self.expression()?]),
            "timer" => form("timer", at, vec![self.name()?]),
            "event" => form("event", at, vec![self.id()?]),
            "unit" => match self.one_of("what a unit does", &["enters", "leaves", "dies"])? {
                "dies" => form("dies", at, vec![]),
                verb => form(verb, at, vec![self.name()?]),
            },
            "player" => self.require("leaves").and_then(|()| form("player leaves", at, vec![])),
            word => form(word, at, vec![]),
        }
    }

    /// Actions, up to an `else`, an `end` or the end of the script.
    pub(super) fn block(&mut self) -> Checked<Tree> {
        self.deeper(|parser| {
            let (at, mut actions) = (parser.token().at, Vec::new());
            loop {
                parser.skip_line_ends();
                if parser.is_block_over() {
                    return form("block", at, actions);
                }
                actions.push(parser.action()?);
                if parser.token().kind != Kind::LineEnd && !parser.is_block_over() {
                    return parser.expected("the end of the line");
                }
            }
        })
    }

    fn is_block_over(&self) -> bool {
        self.is_finished() || matches!(self.peek(), "else" | "end")
    }

    fn action(&mut self) -> Checked<Tree> {
        let at = self.token().at;
        let verb = self.one_of("an action", &ACTIONS)?;
        let parts = match verb {
            "set" => self.assignment()?,
            "let" => vec![self.name()?, self.after("=")?],
            "spawn" => {
                let mut parts = vec![self.expression()?];
                if self.peek() == "for" {
                    return self.expected("a count and then a unit type, as in `spawn 1 rifle`");
                }
                parts.extend([self.expression()?, self.after("for")?, self.after("at")?]);
                parts.extend(self.take("as").then(|| self.name()).transpose()?);
                parts
            }
            "order" => self.order()?,
            "start" | "stop" => self.timer(verb == "start")?,
            "enable" | "disable" => vec![self.name()?],
            "message" => self.and_maybe(Self::expression, "to")?,
            "call" => self.and_maybe(Self::game_action, "on")?,
            "for" => self.each(at)?,
            "if" => self.branches(at)?,
            _ => vec![self.expression()?],
        };
        form(verb, at, parts)
    }

    fn after(&mut self, word: &str) -> Checked<Tree> {
        self.require(word)?;
        self.expression()
    }

    /// What `first` reads, and the expression after `word` if that follows.
    fn and_maybe(
        &mut self,
        first: fn(&mut Self) -> Checked<Tree>,
        word: &str,
    ) -> Checked<Vec<Tree>> {
        let mut parts = vec![first(self)?];
        parts.extend(self.take(word).then(|| self.expression()).transpose()?);
        Ok(parts)
    }

    fn game_action(&mut self) -> Checked<Tree> {
        let id = self.id()?;
        let arguments = if self.peek() == "(" { self.arguments()? } else { Vec::new() };
        self.call(id.name()?, id.at, arguments)
    }

    /// The variable, the operator around the value, and the player of a player's variable.
    fn assignment(&mut self) -> Checked<Vec<Tree>> {
        let variable = self.name()?;
        let player = self.take("[").then(|| self.expression()).transpose()?;
        if player.is_some() {
            self.require("]")?;
        }
        let at = self.token().at;
        let operator = self.one_of("an assignment", &["=", "+=", "-="])?;
        let value = form(operator, at, vec![self.expression()?])?;
        Ok([variable, value].into_iter().chain(player).collect())
    }

    fn order(&mut self) -> Checked<Vec<Tree>> {
        let (units, at) = (self.expression()?, self.token().at);
        // The game's modules supply the verbs, so only the checker can validate them.
        if !matches!(self.token().kind, Kind::Word(_)) {
            return self.expected("an order");
        }
        let verb = self.name()?;
        let verb = verb.name()?;
        let is_over = self.token().kind == Kind::LineEnd || self.is_block_over();
        let has_target = !is_over && self.peek() != "queued";
        let target = match self.take("to") || has_target {
            true => vec![self.expression()?],
            false => vec![],
        };
        let mut parts = vec![units, form(verb, at, target)?];
        parts.extend(self.take("queued").then(|| form("queued", at, vec![])).transpose()?);
        Ok(parts)
    }

    fn timer(&mut self, starts: bool) -> Checked<Vec<Tree>> {
        self.require("timer")?;
        let mut parts = vec![self.name()?];
        if starts {
            let (at, how) = (self.token().at, self.one_of("when it fires", &["after", "every"])?);
            parts.push(form(how, at, vec![self.expression()?])?);
        }
        Ok(parts)
    }

    /// The name, the body, and a group or the two ends of a range.
    fn each(&mut self, at: usize) -> Checked<Vec<Tree>> {
        self.require("each")?;
        let name = self.name()?;
        self.require("in")?;
        let over = self.and_maybe(Self::expression, "to")?;
        let body = self.block()?;
        self.close("for", at)?;
        Ok([name, body].into_iter().chain(over).collect())
    }

    /// Conditions and their blocks in turn, and then the block of the `else`.
    fn branches(&mut self, at: usize) -> Checked<Vec<Tree>> {
        let mut parts = Vec::new();
        loop {
            parts.push(self.expression()?);
            if !self.take("then") && self.token().kind != Kind::LineEnd {
                return self.expected("`then` or the end of the line");
            }
            parts.push(self.block()?);
            if !self.take("else") {
                break;
            } else if !self.take("if") {
                parts.push(self.block()?);
                break;
            }
        }
        self.close("if", at).map(|()| parts)
    }

    fn close(&mut self, opener: &str, at: usize) -> Checked<()> {
        if self.is_finished() {
            return refuse(at, format!("this `{opener}` has no `end`"));
        }
        self.require("end")
    }
}
