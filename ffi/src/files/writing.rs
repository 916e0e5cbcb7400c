//! Writing a file without losing another.

use std::fs::{self, File, Metadata};
use std::io::{self, ErrorKind, Read, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::OPENING_BYTES;

/// As many as Linux follows.
const MAX_LINKS: usize = 40;
/// The pauses double from 1 ms, so they come to two seconds.
const RENAME_RETRIES: u32 = 11;

/// A kind of file. One is written only over an empty file, or over another of its kind.
#[derive(Clone, Copy)]
pub struct FileKind {
    /// As in "it is not a snapshot".
    pub name: &'static str,
    /// Whether a file that begins with these bytes is one.
    pub begins: fn(&[u8]) -> bool,
    /// Whether only its owner may read it.
    pub is_secret: bool,
}

impl FileKind {
    /// A snapshot or a desync bundle.
    pub const SNAPSHOT: Self = Self::new("a snapshot", |bytes| bytes.starts_with(b"SAMESNAP"));
    /// A replay.
    pub const REPLAY: Self = Self::new("a replay", |bytes| bytes.starts_with(b"SAMEPLAY"));

    /// A kind that holds no secret.
    pub const fn new(name: &'static str, begins: fn(&[u8]) -> bool) -> Self {
        Self { name, begins, is_secret: false }
    }

    /// Refuses a path at which writing would destroy a file of another kind, or a read-only one.
    pub fn check(self, path: &Path) -> io::Result<()> {
        let about = match fs::metadata(path) {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(()),
            about => about?,
        };
        if about.is_dir() {
            return Err(io::Error::other("it is a folder; name a file to write"));
        } else if !about.is_file() {
            return Ok(());
        }
        let mut opening = Vec::new();
        File::open(path)?.take(OPENING_BYTES).read_to_end(&mut opening)?;
        if !opening.is_empty() && !(self.begins)(&opening) {
            let name = self.name;
            Err(io::Error::other(format!(
                "it exists and is not {name}, so writing would destroy it; delete it or name another"
            )))
        } else if about.permissions().readonly() {
            Err(io::Error::new(ErrorKind::PermissionDenied, "it is read-only"))
        } else {
            Ok(())
        }
    }

    /// An empty file, to be written piece by piece.
    pub fn create(self, path: &Path) -> io::Result<File> {
        self.check(path)?;
        File::create(path)
    }

    /// Replaces the file whole or not at all, even if the process or the machine dies meanwhile.
    ///
    /// Links, pipes and devices are written through. A file with several hard links has to be
    /// overwritten in place, so a whole copy lies beside it until that is done.
    pub fn write(self, path: &Path, bytes: &[u8]) -> io::Result<()> {
        self.check(path)?;
        let Some(path) = replaceable_file(path)? else { return fs::write(path, bytes) };
        let earlier = fs::metadata(&path).ok();
        let (file, draft) = self.create_draft(&path)?;
        let like = earlier.as_ref().filter(|_| !self.is_secret);
        let replaced = fill(file, like, bytes).and_then(|()| match &earlier {
            Some(about) if has_other_names(about) => Ok(false),
            _ => rename(&draft, &path).map(|()| true),
        });
        match replaced {
            Ok(true) => {}
            Ok(false) => {
                let like = fs::metadata(&draft).ok().filter(|_| self.is_secret);
                fill(File::create(&path)?, like.as_ref(), bytes)?;
                fs::remove_file(&draft)?;
            }
            Err(error) => {
                let _ = fs::remove_file(&draft);
                return Err(error);
            }
        }
        // This makes the new name durable. Windows flushes a name with its file, and others with
        // its folder.
        let holder = match cfg!(windows) {
            true => File::options().write(true).open(&path),
            false => File::open(path.with_file_name("")),
        };
        let _ = holder.and_then(|holder| holder.sync_all());
        Ok(())
    }

    /// A new file beside `path`, under a name that no other writer has.
    fn create_draft(self, path: &Path) -> io::Result<(File, PathBuf)> {
        let mut options = File::options();
        options.write(true).create_new(true);
        #[cfg(unix)]
        if self.is_secret {
            std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
        }
        let mut number = 0_u32;
        loop {
            let draft = path.with_added_extension(format!("{number}.tmp"));
            match options.open(&draft) {
                Err(error) if error.kind() == ErrorKind::AlreadyExists && number < 1 << 16 => {
                    number += 1
                }
                file => return Ok((file?, draft)),
            }
        }
    }
}

/// Windows refuses while another program has either file open, as a virus scanner briefly has.
fn rename(from: &Path, to: &Path) -> io::Result<()> {
    /// Access denied, sharing violation and lock violation.
    const IN_USE: [i32; 3] = [5, 32, 33];
    let is_in_use = |error: &io::Error| {
        cfg!(windows) && error.raw_os_error().is_some_and(|code| IN_USE.contains(&code))
    };
    let mut pauses_ms = (0..RENAME_RETRIES).map(|retry| 1 << retry);
    loop {
        match (fs::rename(from, to), pauses_ms.next()) {
            (Err(error), Some(pause_ms)) if is_in_use(&error) => {
                std::thread::sleep(Duration::from_millis(pause_ms));
            }
            (outcome, _) => return outcome,
        }
    }
}

/// Writes `bytes` durably, once the file has the permissions of `like`.
fn fill(mut file: File, like: Option<&Metadata>, bytes: &[u8]) -> io::Result<()> {
    like.map_or(Ok(()), |like| file.set_permissions(like.permissions()))?;
    file.write_all(bytes)?;
    file.sync_all()
}

/// Where the file that `path` leads to lies, or would be made. `None` for a pipe, a device or an
/// open descriptor such as `/dev/stdout`, which a rename would replace rather than write to.
pub fn replaceable_file(path: &Path) -> io::Result<Option<PathBuf>> {
    if fs::metadata(path).is_ok_and(|about| !about.is_file()) {
        return Ok(None);
    }
    let mut path = std::path::absolute(path)?;
    for _ in 0..MAX_LINKS {
        let ends_as_folder = path.to_string_lossy().ends_with(std::path::is_separator);
        let Some((folder, name)) = path.parent().zip(path.file_name()).filter(|_| !ends_as_folder)
        else {
            return Err(io::Error::other("it is a folder; name a file to write"));
        };
        let folder = folder.canonicalize().map_err(|error| match error.kind() {
            ErrorKind::NotFound => io::Error::new(error.kind(), "its folder does not exist"),
            _ => error,
        })?;
        if folder.starts_with("/proc") || folder == Path::new("/dev/fd") {
            return Ok(None);
        }
        let file = folder.join(name);
        let Ok(target) = file.read_link() else { return Ok(Some(file)) };
        path = folder.join(target);
    }
    Err(io::Error::other("it leads through too many links"))
}

#[cfg(unix)]
fn has_other_names(about: &Metadata) -> bool {
    std::os::unix::fs::MetadataExt::nlink(about) > 1
}

#[cfg(not(unix))]
fn has_other_names(_: &Metadata) -> bool {
    false
}
