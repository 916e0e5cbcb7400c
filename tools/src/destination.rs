//! The files that commands write. Every one is claimed here before the work starts.
//!
//! An output replaces only a file of its own kind, and none that the same run reads or writes.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use same_file::Handle;
use samestep_ffi::files::{self, FileKind, replaceable_file};

use crate::failure::Failure;
use crate::loading::named_files;
use crate::terminal::shown;

pub(crate) const SNAPSHOT: FileKind = FileKind::SNAPSHOT;
pub(crate) const REPLAY: FileKind = FileKind::REPLAY;
pub(crate) const REPORT: FileKind =
    FileKind::new("a JUnit report", |bytes| bytes.starts_with(b"<") && holds(bytes, "<testsuite"));
pub(crate) const SCHEMA: FileKind = FileKind::new("a schema of scenarios", |bytes| {
    holds(bytes, "\"$schema\"") && holds(bytes, "\"Samestep scenario\"")
});
pub(crate) const PAGE: FileKind = FileKind::new("a page that Samestep wrote", |bytes| {
    holds(bytes, r#"<meta name="generator" content="samestep "#)
});
pub(crate) const SCRIPT: FileKind =
    FileKind::new("a module that `script build` wrote", samestep_javascript::is_linked);
pub(crate) const DECLARATIONS: FileKind =
    FileKind::new("a file that `script types` wrote", |bytes| {
        holds(bytes, "Written by `samestep script types`")
    });
/// Any other PNG may be somebody's map.
pub(crate) const PICTURE: FileKind = FileKind::new("a picture that `shot` wrote", |bytes| {
    bytes.starts_with(b"\x89PNG") && holds(bytes, "tEXtSoftware\0samestep shot")
});

fn holds(bytes: &[u8], text: &str) -> bool {
    bytes.windows(text.len()).any(|window| window == text.as_bytes())
}

/// What one run reads, and what it has claimed to write.
#[derive(Default)]
pub(crate) struct Claims {
    inputs: Vec<PathBuf>,
    outputs: Vec<PathBuf>,
}

impl Claims {
    /// For a run that reads `inputs`, and the files that the scenarios among them name.
    pub(crate) fn reading(inputs: impl IntoIterator<Item = impl AsRef<Path>>) -> Self {
        let inputs = inputs.into_iter().map(|input| input.as_ref().to_owned()).collect();
        Self { inputs, outputs: Vec::new() }
    }

    /// Refuses a path that cannot be written, or that would overwrite a file which must be kept.
    pub(crate) fn claim(&mut self, path: &Path, kind: FileKind) -> Result<Destination, Failure> {
        let fail = |cause: &str| Err(Failure::in_file(path, cause));
        let is_it = |other: &PathBuf| is_same_file(path, other);
        let names_it = |input: &PathBuf| path.is_file() && named_files(input).iter().any(is_it);
        if self.inputs.iter().any(|input| is_it(input) || names_it(input)) {
            return fail("it is an input, which writing would destroy");
        } else if let Some(other) = self.outputs.iter().find(|other| is_it(other)) {
            return fail(&format!("this run also writes it, as {}", shown(other)));
        }
        let in_file = |error| Failure::in_file(path, error);
        let file = replaceable_file(path).map_err(in_file)?;
        let stream = standard_stream(path);
        if file.is_some() && stream.is_some() {
            return fail("this run also prints to it");
        }
        let destination =
            Destination { path: path.to_owned(), kind, is_file: file.is_some(), stream };
        destination.check().map_err(in_file)?;
        if let Some(file) = file {
            tempfile::tempfile_in(file.with_file_name("")).map_err(|error| {
                Failure::in_file(path, format!("cannot write in its folder: {}", error.kind()))
            })?;
        }
        self.outputs.push(path.to_owned());
        Ok(destination)
    }

    /// [`claim`](Self::claim), for a flag that may be absent.
    pub(crate) fn claim_any(
        &mut self,
        path: Option<&Path>,
        kind: FileKind,
    ) -> Result<Option<Destination>, Failure> {
        path.map(|path| self.claim(path, kind)).transpose()
    }
}

/// Where one output goes.
pub(crate) struct Destination {
    path: PathBuf,
    kind: FileKind,
    is_file: bool,
    /// Standard output or error, if the path is a name for it. Opening it anew would empty a log.
    stream: Option<Handle>,
}

impl Destination {
    pub(crate) fn path(&self) -> &Path {
        &self.path
    }

    /// Whether a second write replaces the first, as it does not in a pipe.
    pub(crate) fn is_file(&self) -> bool {
        self.is_file
    }

    pub(crate) fn write(&self, bytes: &[u8]) -> Result<(), Failure> {
        let written = self.check().and_then(|()| match &self.stream {
            Some(stream) => stream.as_file().write_all(bytes),
            None => self.kind.write(&self.path, bytes),
        });
        written.map_err(|error| Failure::in_file(&self.path, error))
    }

    /// For an output that is written as the run goes.
    pub(crate) fn create(&self) -> Result<File, Failure> {
        let file = match &self.stream {
            Some(stream) => stream.as_file().try_clone(),
            None => self.kind.create(&self.path),
        };
        file.map_err(|error| Failure::in_file(&self.path, error))
    }

    fn check(&self) -> io::Result<()> {
        if self.stream.is_some() {
            return Ok(());
        }
        self.kind.check(&self.path)?;
        let is_bundle =
            || files::read_snapshot(&self.path).is_ok_and(|state| state.desync_notes().is_some());
        match self.path.is_file() && is_bundle() {
            true => Err(io::Error::other("it is a desync bundle, which writing would destroy")),
            false => Ok(()),
        }
    }
}

/// `folder/STEM.EXTENSION`, or else the first that `is_free` of `STEM-2.EXTENSION` and so on.
pub(crate) fn free_name(
    folder: &Path,
    stem: &str,
    extension: &str,
    is_free: impl Fn(&Path) -> bool,
) -> PathBuf {
    let endings = [String::new()].into_iter().chain((2_u32..).map(|number| format!("-{number}")));
    let mut paths = endings.map(|ending| folder.join(format!("{stem}{ending}.{extension}")));
    let is_free = |path: &PathBuf| path.symlink_metadata().is_err() || is_free(path);
    paths.find(is_free).expect("the names never run out")
}

/// By any spelling or link, and whether or not it exists yet. Devices can be shared.
fn is_same_file(a: &Path, b: &Path) -> bool {
    match (fs::metadata(a), fs::metadata(b)) {
        (Ok(one), Ok(other)) if one.is_file() && other.is_file() => {
            same_file::is_same_file(a, b).unwrap_or(false)
        }
        // Opening a pipe to compare it would wait for its other end.
        #[cfg(unix)]
        (Ok(one), Ok(other)) => {
            use std::os::unix::fs::{FileTypeExt, MetadataExt};
            one.file_type().is_fifo() && (one.dev(), one.ino()) == (other.dev(), other.ino())
        }
        _ => matches!(
            (replaceable_file(a), replaceable_file(b)),
            (Ok(Some(one)), Ok(Some(other))) if one == other
        ),
    }
}

/// Standard output or error, if it goes to the file at `path`.
fn standard_stream(path: &Path) -> Option<Handle> {
    let file = path.is_file().then(|| Handle::from_path(path).ok())??;
    [Handle::stdout(), Handle::stderr()].into_iter().flatten().find(|stream| *stream == file)
}
