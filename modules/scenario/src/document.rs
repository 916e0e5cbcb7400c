//! A scenario's files as one tree of values, with a map from each offset back to its file.

use std::collections::{BTreeMap, VecDeque};
use std::ops::Range;

use crate::text::{Body, Fault, Node, ScenarioError, decode_text, json, toml_syntax};

/// The size limit for a scenario with all its includes, and for a file of triggers.
const MAX_TEXT_BYTES: usize = 16 << 20;
const MAX_INCLUDE_DEPTH: usize = 16;
const MAX_INCLUDED_FILES: usize = 256;

/// A path, and the place of the value that gave it.
#[derive(Clone, Debug)]
pub(crate) struct Named {
    pub(crate) key: String,
    pub(crate) path: String,
    at: usize,
}

impl Named {
    pub(crate) fn fault(&self, cause: &str) -> Fault {
        Fault::new(self.at, format!("{}: {cause}", self.key))
    }
}

#[derive(Clone, Debug)]
struct File {
    path: String,
    span: Range<usize>,
}

/// A file whose includes are not all read yet.
#[derive(Clone, Debug)]
struct Open {
    file: usize,
    root: Node,
    waiting: VecDeque<Named>,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Document {
    /// The text of every file, each followed by a line end. A place is a byte offset into it.
    text: String,
    files: Vec<File>,
    bytes_of_toml: usize,
    /// The files that are being read. Each includes the next.
    open: Vec<Open>,
    /// The values of each file, after those of the files that it includes.
    layers: Vec<Node>,
    /// The layers merged into one, if there are several.
    merged: Option<Node>,
}

impl Document {
    pub(crate) fn text(&self) -> &str {
        &self.text
    }

    /// The place at which the scenario's own file ends.
    pub(crate) fn end_of_first_file(&self) -> usize {
        self.files[0].span.end
    }

    pub(crate) fn layers(&self) -> &[Node] {
        &self.layers
    }

    /// All the values; only the scenario's own while it waits for an included file.
    pub(crate) fn root(&self) -> &Node {
        let own = self.open.first().map(|open| &open.root).or(self.layers.last());
        self.merged.as_ref().or(own).expect("a scenario begins with a file")
    }

    pub(crate) fn needed_include(&self) -> Option<&Named> {
        self.open.last()?.waiting.front()
    }

    /// Adds the scenario's own file, or the [needed one](Self::needed_include).
    pub(crate) fn add_toml(&mut self, path: &str, bytes: &[u8]) -> Result<(), ScenarioError> {
        // This fails again if the needed file was refused.
        self.advance().map_err(|fault| self.place(fault))?;
        require_size(path, bytes, MAX_TEXT_BYTES)?;
        if let Some(include) = self.needed_include()
            && self.bytes_of_toml + bytes.len() > MAX_TEXT_BYTES
        {
            let limit = MAX_TEXT_BYTES >> 20;
            let cause = format!("with {path} the scenario is over the limit of {limit} MiB");
            return Err(self.place(include.fault(&cause)));
        }
        let text = decode_text(path, bytes)?;
        let mut root = toml_syntax::parse(&text).map_err(|fault| fault.place(path, &text, 0))?;
        root.shift(self.text.len());
        let waiting = self.append(path, &text, |document, _| document.includes(&root))?;
        self.bytes_of_toml += bytes.len();
        self.open.push(Open { file: self.files.len() - 1, root, waiting });
        self.advance().map_err(|fault| self.place(fault))
    }

    /// Adds a file of JSON that may have only these keys, and returns its values.
    pub(crate) fn add_json(
        &mut self,
        path: &str,
        bytes: &[u8],
        keys: &[&str],
    ) -> Result<Node, ScenarioError> {
        require_size(path, bytes, MAX_TEXT_BYTES)?;
        self.append(path, &decode_text(path, bytes)?, |document, start| {
            let root = json::parse(&document.text, start)?;
            root.allow_only(keys).map(|()| root)
        })
    }

    /// Keeps a file, unless `read` refuses it. `read` gets the offset at which the file begins.
    fn append<T>(
        &mut self,
        path: &str,
        text: &str,
        read: impl FnOnce(&Self, usize) -> Result<T, Fault>,
    ) -> Result<T, ScenarioError> {
        let start = self.text.len();
        self.text += text;
        self.files.push(File { path: path.to_owned(), span: start..self.text.len() });
        let outcome = read(self, start).map_err(|fault| self.place(fault));
        if outcome.is_ok() {
            self.text.push('\n');
        } else {
            self.text.truncate(start);
            self.files.pop();
        }
        outcome
    }

    fn includes(&self, root: &Node) -> Result<VecDeque<Named>, Fault> {
        let paths = match root.get("include") {
            None => &[],
            Some(Node { body: Body::List(paths), .. }) => &paths[..],
            Some(path) => std::slice::from_ref(path),
        };
        if let Some(excess) = paths.get(MAX_INCLUDED_FILES) {
            return Err(excess.fault(too_many_files()));
        }
        paths.iter().map(|path| self.named(path)).collect()
    }

    /// Goes on to the next file that is needed, past those that have been included already.
    fn advance(&mut self) -> Result<(), Fault> {
        while let Some(innermost) = self.open.len().checked_sub(1) {
            let Some(include) = self.needed_include() else {
                self.layers.extend(self.open.pop().map(|open| open.root));
                if innermost == 0 && self.layers.len() > 1 {
                    self.merged = self.layers.iter().cloned().reduce(|a, b| merged(a, b, true));
                }
                continue;
            };
            let wanted = steps(&include.path);
            let known = self.files.iter().position(|file| steps(&file.path) == wanted);
            if let Some(first) = self.open.iter().position(|open| Some(open.file) == known) {
                let chain = self.open[first..].iter().map(|open| &*self.files[open.file].path);
                let chain: Vec<_> = chain.chain([&*include.path]).collect();
                return Err(
                    include.fault(&format!("this is a circle: {}", chain.join(" includes ")))
                );
            } else if known.is_some() {
                self.open[innermost].waiting.pop_front();
            } else if innermost == MAX_INCLUDE_DEPTH {
                let cause = format!(
                    "files include each other deeper than the limit of {MAX_INCLUDE_DEPTH}"
                );
                return Err(include.fault(&cause));
            } else if self.files.len() > MAX_INCLUDED_FILES {
                return Err(include.fault(&too_many_files()));
            } else {
                break;
            }
        }
        Ok(())
    }

    /// The path in `node`, resolved against the folder of the file that holds it, with forward
    /// slashes.
    pub(crate) fn named(&self, node: &Node) -> Result<Named, Fault> {
        let path = node.text()?.replace('\\', "/");
        // "maps\new.map" is valid TOML, with a line break in it.
        if path.contains(char::is_control) {
            let at = node.at + self.text[node.at..].find('\\').unwrap_or(0);
            return Err(Fault::new(at, toml_syntax::BACKSLASH_ADVICE));
        }
        let file = &self.file_at(node.at).path;
        let folder = file.rfind(['/', '\\']).map_or("", |end| &file[..=end]);
        let path = match path.as_bytes() {
            [] => return Err(node.fault("the path is empty; give one, or remove the key")),
            [b'/', ..] | [_, b':', ..] => path,
            _ => format!("{folder}{path}"),
        };
        Ok(Named { key: node.key.clone(), path, at: node.at })
    }

    /// [`named`](Self::named) for a key whose value is the path, or has it as a `member`.
    pub(crate) fn named_in(&self, value: &Node, member: Option<&str>) -> Result<Named, Fault> {
        let Some(member) = member else { return self.named(value) };
        let mend = || value.fault(format!("expected a table with `{member} = \"PATH\"`"));
        let mut named = self.named(value.get(member).ok_or_else(mend)?)?;
        named.key.clone_from(&value.key);
        Ok(named)
    }

    fn file_at(&self, at: usize) -> &File {
        &self.files[self.files.partition_point(|file| file.span.start <= at) - 1]
    }

    /// The path of the file that has the place `at`, and the place at which that begins.
    pub(crate) fn origin(&self, at: usize) -> (&str, usize) {
        let file = self.file_at(at);
        (&file.path, file.span.start)
    }

    pub(crate) fn place(&self, fault: Fault) -> ScenarioError {
        let File { path, span } = self.file_at(fault.at);
        fault.place(path, &self.text[span.clone()], span.start)
    }
}

fn too_many_files() -> String {
    format!("this is over the limit of {MAX_INCLUDED_FILES} included files")
}

/// A path without its `.` and `..`, so that two spellings of one file compare equal.
fn steps(path: &str) -> Vec<&str> {
    let mut steps = Vec::new();
    for (number, step) in path.split(['/', '\\']).enumerate() {
        match step {
            "" if number > 0 => {}
            "." => {}
            ".." if steps.last().is_some_and(|last| !matches!(*last, ".." | "")) => _ = steps.pop(),
            _ => steps.push(step),
        }
    }
    steps
}

/// Whether two lists are concatenated. Lists of tables and of names are. A list of numbers is one
/// value, such as a point.
fn are_joined(first: &[Node], second: &[Node]) -> bool {
    let entries = || first.iter().chain(second);
    entries().all(|entry| entry.members().is_ok()) || entries().all(|entry| entry.text().is_ok())
}

/// Tables are joined key by key, and so are the lists of entries at the top. Otherwise `later` wins.
fn merged(earlier: Node, mut later: Node, is_root: bool) -> Node {
    let (Body::Table(earlier), Body::Table(members)) = (earlier.body, &mut later.body) else {
        return later;
    };
    let mut earlier: BTreeMap<_, _> = earlier.into_iter().map(|it| (it.key.clone(), it)).collect();
    let join = |mut member: Node| match (earlier.remove(&member.key), &mut member.body) {
        (Some(Node { body: Body::List(first), .. }), Body::List(entries))
            if is_root && member.key != "include" && are_joined(&first, entries) =>
        {
            entries.splice(..0, first);
            member
        }
        (Some(first), _) => merged(first, member, false),
        (None, _) => member,
    };
    *members = std::mem::take(members).into_iter().map(join).collect();
    members.extend(earlier.into_values());
    members.sort_by_key(|member| member.key_at);
    later
}

pub(crate) fn require_size(path: &str, bytes: &[u8], limit: usize) -> Result<(), ScenarioError> {
    if bytes.len() <= limit {
        return Ok(());
    }
    let message = format!("the file is over the limit of {} MiB", limit >> 20);
    Err(ScenarioError::new(path, "", 1, 1, &message))
}
