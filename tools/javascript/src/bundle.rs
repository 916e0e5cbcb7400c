//! Reads a script and all that it imports.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use samestep_core::{Builder, Setup, SimError, Simulation};
use samestep_scenario::{ScenarioError, decode_text};

use crate::erasure::{Mistake, erase, first_misread, parse, specifiers};
use crate::linking::{NO_ENGINE, Sources};

/// Of all of one script's files together.
const MAX_SOURCE_BYTES: usize = 4 << 20;
const TYPESCRIPT: [&str; 2] = ["ts", "mts"];
const JAVASCRIPT: [&str; 2] = ["js", "mjs"];

fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    path.extension().is_some_and(|own| extensions.iter().any(|it| own.eq_ignore_ascii_case(it)))
}

/// Whether the path is that of JavaScript or TypeScript.
pub fn is_source(path: &Path) -> bool {
    has_extension(path, &TYPESCRIPT) || has_extension(path, &JAVASCRIPT)
}

/// A script's files, ready to be linked.
#[derive(Clone, Debug)]
pub struct Bundle {
    folder: PathBuf,
    sources: Sources,
}

/// Reads the script at `path` and its imports, and strips their types. It adds the path of each
/// file that it opens to `opened`.
///
/// Files are named from the script's folder and their line ends do not count, so the module is the
/// same wherever the files lie.
pub fn bundle(path: &Path, opened: &mut Vec<PathBuf>) -> Result<Bundle, ScenarioError> {
    let folder = path.parent().unwrap_or(Path::new("")).to_owned();
    let entry = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
    let (mut waiting, mut room) = (vec![entry.clone()], MAX_SOURCE_BYTES);
    let mut sources = Sources { entry, ..Sources::default() };
    while let Some(name) = waiting.pop() {
        if sources.files.contains_key(&name) {
            continue;
        }
        let path = folder.join(&name);
        opened.push(path.clone());
        let text = read(&path, &mut room)?;
        let place = |(at, cause): Mistake, shown: &str| {
            let before = &shown[..at];
            let column = before.chars().rev().take_while(|&letter| letter != '\n').count() + 1;
            ScenarioError::new(
                &path.to_string_lossy(),
                &text,
                before.matches('\n').count() + 1,
                column,
                &cause,
            )
        };
        if let Some(at) = first_misread(&text) {
            return Err(place((at, "this is not UTF-8; save the file as UTF-8".to_owned()), &text));
        }
        let code = if has_extension(&path, &TYPESCRIPT) {
            erase(&text).map_err(|mistake| place(mistake, &text))?
        } else if has_extension(&path, &["json"]) {
            format!("export default {text}")
        } else {
            text.clone()
        };
        for (at, specifier) in specifiers(&parse(&code), &code) {
            let found =
                resolve(&folder, &name, specifier).map_err(|cause| place((at, cause), &code))?;
            sources
                .imports
                .entry(name.clone())
                .or_default()
                .insert(specifier.to_owned(), found.clone());
            waiting.push(found);
        }
        sources.files.insert(name, code);
    }
    Ok(Bundle { folder, sources })
}

fn read(path: &Path, room: &mut usize) -> Result<String, ScenarioError> {
    let (shown, mut bytes) = (path.to_string_lossy(), Vec::new());
    let refuse = |cause: String| ScenarioError::new(&shown, "", 1, 1, &cause);
    let read =
        File::open(path).and_then(|file| file.take(*room as u64 + 1).read_to_end(&mut bytes));
    read.map_err(|error| refuse(format!("cannot read it: {error}")))?;
    let too_long =
        || refuse(format!("a script's files have at most {} MiB together", MAX_SOURCE_BYTES >> 20));
    *room = room.checked_sub(bytes.len()).ok_or_else(too_long)?;
    Ok(decode_text(&shown, &bytes)?.replace("\r\n", "\n"))
}

/// The name of the file that `importer` means. It may leave out the extension, or say `.js` for `.ts`.
fn resolve(folder: &Path, importer: &str, specifier: &str) -> Result<String, String> {
    if !specifier.starts_with("./") && !specifier.starts_with("../") {
        return Err(
            "a script can import only its own files, by a path that begins with `./` or `../`"
                .to_owned(),
        );
    }
    let mut steps: Vec<_> = importer.split('/').collect();
    steps.pop();
    for step in specifier.split('/').filter(|step| !["", "."].contains(step)) {
        if step != ".." || steps.pop_if(|last| *last != "..").is_none() {
            steps.push(step);
        }
    }
    let name = steps.join("/");
    let as_typescript = name.strip_suffix("js").map(|start| format!("{start}ts"));
    let with_endings =
        ["", ".ts", ".js", "/index.ts", "/index.js"].map(|end| format!("{name}{end}"));
    let is_found = |name: &String| {
        let path = folder.join(name);
        (is_source(&path) || has_extension(&path, &["json"])) && path.is_file()
    };
    let mut candidates = with_endings.into_iter().chain(as_typescript);
    candidates
        .find(is_found)
        .ok_or_else(|| format!("there is no .js, .ts or .json file at `{specifier}`"))
}

impl Bundle {
    /// The WebAssembly module.
    pub fn link(&self) -> Result<Vec<u8>, ScenarioError> {
        self.sources.link().ok_or_else(|| self.refusal(NO_ENGINE))
    }

    fn refusal(&self, cause: &str) -> ScenarioError {
        let path = self.folder.join(&self.sources.entry);
        let whole = || ScenarioError::new(&path.to_string_lossy(), "", 1, 1, cause);
        locate(&path, cause).unwrap_or_else(whole)
    }

    /// Has the engine compile every file and match its imports to exports, but run none.
    pub fn check(&self) -> Result<(), ScenarioError> {
        const SOUND: &str = "all is sound";
        // Every file is compiled before the first one runs, and that one stops the rest.
        let (mut sources, [entry, stop]) = (self.sources.clone(), ["<check>", "<stop>"]);
        let imports = [("stop", stop), ("script", &self.sources.entry)];
        let imports = imports.map(|(specifier, file)| (specifier.to_owned(), file.to_owned()));
        sources.imports.insert(entry.to_owned(), imports.into());
        sources.files.insert(entry.to_owned(), "import 'stop'; import 'script';".to_owned());
        sources.files.insert(stop.to_owned(), format!("throw '{SOUND}';"));
        sources.entry = entry.to_owned();
        let module = sources.link().ok_or_else(|| self.refusal(NO_ENGINE))?;

        let mut game = Builder::new();
        samestep_scripts::install(&mut game);
        game.set("sim.scripts.memory_mib", "128");
        game.set("sim.scripts.budget", "1000000000");
        let (game, mut setup) =
            (game.freeze().expect("the settings are in range"), Setup::new(0, 1));
        samestep_scripts::set_scripts(&mut setup, &game, &[("script", &module)])
            .map_err(|error| self.refusal(&error.to_string()))?;
        match Simulation::new(&game, setup) {
            Err(SimError::SetupRow { cause, .. }) if !cause.ends_with(SOUND) => {
                Err(self.refusal(cause.strip_prefix("script: ").unwrap_or(&cause)))
            }
            Err(SimError::SetupRow { .. }) | Ok(_) => Ok(()),
            Err(error) => Err(self.refusal(&error.to_string())),
        }
    }
}

impl Bundle {
    /// The file, line and column with which a message begins, and the rest of it.
    fn place_in<'m>(&self, message: &'m str) -> Option<(&str, usize, usize, &'m str)> {
        let (place, cause) = message.split_once(": ")?;
        let mut parts = place.split(':');
        let (name, _) = self.sources.files.get_key_value(parts.next()?)?;
        let mut numbers = parts.map(|number| number.parse().ok());
        Some((name, numbers.next()??, numbers.next().flatten().unwrap_or(1), cause))
    }

    /// The same for a missing export, of which the engine gives only the name and the exporter.
    fn place_of_import<'m>(&self, message: &'m str) -> Option<(&str, usize, usize, &'m str)> {
        let cause = &message[message.find("Could not find export '")?..];
        let mut quoted = cause.split('\'').skip(1).step_by(2);
        let (export, exporter) = (quoted.next()?, quoted.next()?);
        self.sources.imports.iter().find_map(|(importer, imports)| {
            let code = self.sources.files.get(importer)?;
            let at = specifiers(&parse(code), code).into_iter().find_map(|(end, specifier)| {
                imports.get(specifier).filter(|file| *file == exporter)?;
                let start = code[..end].rfind("import").max(code[..end].rfind("export"))?;
                let found = code[start..end].find(export);
                found.or((export == "default").then_some(0)).map(|at| start + at)
            })?;
            let column = code[..at].chars().rev().take_while(|&letter| letter != '\n').count() + 1;
            Some((importer.as_str(), code[..at].matches('\n').count() + 1, column, cause))
        })
    }
}

/// Points a message of the script at `path` into the author's file. A sandbox gives its host only
/// text, which begins with the place if that is known, as in `lib/waves.ts:12: `.
pub fn locate(path: &Path, message: &str) -> Option<ScenarioError> {
    let bundle = is_source(path).then(|| bundle(path, &mut Vec::new()))?.ok()?;
    let (name, line, column, cause) =
        bundle.place_in(message).or_else(|| bundle.place_of_import(message))?;
    let file = bundle.folder.join(name);
    let text = read(&file, &mut { MAX_SOURCE_BYTES }).ok()?;
    Some(ScenarioError::new(&file.to_string_lossy(), &text, line.max(1), column.max(1), cause))
}
