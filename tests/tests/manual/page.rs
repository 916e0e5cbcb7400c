//! Reads the Markdown files.

use std::fs;
use std::path::Path;
use std::sync::LazyLock;

use pulldown_cmark::{CodeBlockKind, Event, Options, Parser, Tag, TagEnd};
use samestep_tests::repository;
use walkdir::{DirEntry, WalkDir};

/// Every Markdown file of the repository.
pub(crate) static PAGES: LazyLock<Vec<Page>> = LazyLock::new(|| {
    let is_source = |entry: &DirEntry| {
        let is_hidden = entry.depth() > 0 && entry.file_name().as_encoded_bytes()[0] == b'.';
        let is_built = |mark| entry.path().join(mark).exists();
        let is_output = entry.file_name() == "target" || is_built("CMakeCache.txt");
        !is_hidden && !is_output && !is_built("CACHEDIR.TAG")
    };
    let entries = WalkDir::new(repository()).sort_by_file_name().into_iter();
    let paths = entries.filter_entry(is_source).map(|entry| entry.unwrap().into_path());
    let read = |path: &Path| {
        let name = path.strip_prefix(repository()).unwrap().to_str().unwrap();
        Page::parse(name, &fs::read_to_string(path).unwrap())
    };
    paths.filter(|path| path.extension() == Some("md".as_ref())).map(|path| read(&path)).collect()
});

/// How a code block is checked, as the words after its opening fence say.
#[derive(Debug, PartialEq)]
pub(crate) enum Rule {
    /// `cpp`: compiled as the body of a function.
    CppStatements,
    /// `cpp top-level`: compiled outside any function.
    CppDeclarations,
    /// `rust`: compiled as the body of a function that returns a `Result`.
    Rust,
    /// `toml`: played as a scenario.
    Scenario,
    /// `sh`: each command's subcommand, flags and files exist.
    Shell,
    /// `console`: the same, for the lines that begin with `$`.
    Transcript,
    /// `console run`: those are also run in a tutorial's project, and print what the page shows.
    TutorialRun,
    /// `LANGUAGE file=PATH`: a file of a tutorial's project.
    TutorialFile(String),
    /// `LANGUAGE from=PATH`: each paragraph stands in that file of the repository.
    Excerpt(String),
    /// `text`: not code.
    Text,
    /// Anything else, which fails the test.
    Unknown,
}

impl Rule {
    fn of(page: &str, fence: &str) -> Self {
        let is_tutorial = crate::tutorials::TUTORIALS.contains(&page);
        let words: Vec<_> = fence.split([' ', '=']).collect();
        match words[..] {
            ["cpp"] => Self::CppStatements,
            ["cpp", "top-level"] => Self::CppDeclarations,
            ["rust"] => Self::Rust,
            ["toml"] => Self::Scenario,
            ["sh"] => Self::Shell,
            ["console"] => Self::Transcript,
            ["console", "run"] if is_tutorial => Self::TutorialRun,
            [_, "file", path] if is_tutorial => Self::TutorialFile(path.to_owned()),
            [_, "from", path] => Self::Excerpt(path.to_owned()),
            ["text"] => Self::Text,
            _ => Self::Unknown,
        }
    }
}

/// Some text, and where it begins.
pub(crate) struct Passage {
    pub(crate) page: String,
    pub(crate) line: usize,
    pub(crate) text: String,
}

impl Passage {
    pub(crate) fn fault(&self, cause: impl std::fmt::Display) -> String {
        format!("{}:{}: {cause}", self.page, self.line)
    }
}

#[derive(Default)]
pub(crate) struct Page {
    /// From the top of the repository.
    pub(crate) path: String,
    pub(crate) blocks: Vec<(Rule, Passage)>,
    pub(crate) inline_code: Vec<Passage>,
    /// The targets of its links and images.
    pub(crate) links: Vec<Passage>,
    pub(crate) headings: Vec<String>,
}

impl Page {
    /// A page with faults in it, to prove that a check finds them.
    pub(crate) fn planted(markdown: &str) -> [Self; 1] {
        [Self::parse("docs/planted.md", markdown)]
    }

    fn parse(path: &str, markdown: &str) -> Self {
        let mut page = Self { path: path.to_owned(), ..Self::default() };
        // The text since the last heading or block began.
        let mut text = String::new();
        let mut fence = String::new();
        for (event, range) in Parser::new_ext(markdown, Options::ENABLE_TABLES).into_offset_iter() {
            let line = || markdown[..range.start].matches('\n').count() + 1;
            let passage =
                |line, text: &str| Passage { page: path.to_owned(), line, text: text.to_owned() };
            match event {
                Event::Start(Tag::Heading { .. }) => text.clear(),
                Event::End(TagEnd::Heading(_)) => page.headings.push(text.clone()),
                Event::Start(Tag::CodeBlock(kind)) => {
                    text.clear();
                    fence = match kind {
                        CodeBlockKind::Fenced(words) => words.into_string(),
                        CodeBlockKind::Indented => String::new(),
                    };
                }
                Event::End(TagEnd::CodeBlock) => {
                    page.blocks.push((Rule::of(path, &fence), passage(line() + 1, &text)));
                }
                Event::Start(Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. }) => {
                    page.links.push(passage(line(), &dest_url));
                }
                Event::Code(code) => {
                    text += &code;
                    page.inline_code.push(passage(line(), &code));
                }
                Event::Text(more) => text += &more,
                _ => {}
            }
        }
        page
    }
}

pub(crate) fn blocks(pages: &[Page]) -> impl Iterator<Item = &(Rule, Passage)> {
    pages.iter().flat_map(|page| &page.blocks)
}

pub(crate) fn blocks_with(pages: &[Page], wanted: Rule) -> impl Iterator<Item = &Passage> {
    blocks(pages).filter(move |(rule, _)| *rule == wanted).map(|(_, block)| block)
}
