//! Snapshots and replays on disk. The command line shares it.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Read, Write};
use std::path::{Path, PathBuf};

use samestep_core::{FormatError, Replay, SavedSnapshot};

const MAX_REPLAY_FILE_BYTES: u64 = 1 << 32;
/// Enough to tell what a file is and what it claims, before the rest is read.
const OPENING_BYTES: u64 = 4096;

/// Why a file could not be read.
#[derive(Debug, thiserror::Error)]
pub enum FileError {
    /// The system refused.
    #[error(transparent)]
    Io(#[from] io::Error),
    /// Its bytes are unsound.
    #[error(transparent)]
    Format(#[from] FormatError),
}

/// Reads no more of the file than its first bytes call for.
pub fn read_snapshot(path: &Path) -> Result<SavedSnapshot, FileError> {
    let (file, mut bytes) = open(path)?;
    match SavedSnapshot::from_bytes(&bytes) {
        Err(FormatError::Truncated { needed, .. }) => {
            let about = file.metadata()?;
            if about.is_file() && about.len() < needed {
                return Err(FormatError::Truncated { found: about.len(), needed }.into());
            }
            file.take(needed).read_to_end(&mut bytes)?;
            Ok(SavedSnapshot::from_bytes(&bytes)?)
        }
        whole => Ok(whole?),
    }
}

/// Reads the rest of the file only if it begins as a replay does.
pub fn read_replay(path: &Path) -> Result<Replay, FileError> {
    let (file, mut bytes) = open(path)?;
    match Replay::from_bytes(bytes.clone()) {
        Ok(_) | Err(FormatError::Truncated { .. }) => {}
        Err(error) => return Err(error.into()),
    }
    let (claimed, limit) = (file.metadata()?.len(), MAX_REPLAY_FILE_BYTES);
    if claimed > limit {
        return Err(FormatError::TooLarge { what: "its size in bytes", claimed, limit }.into());
    }
    file.take(limit).read_to_end(&mut bytes)?;
    Ok(Replay::from_bytes(bytes)?)
}

fn open(path: &Path) -> io::Result<(File, Vec<u8>)> {
    let (file, mut opening) = (File::open(path)?, Vec::new());
    (&file).take(OPENING_BYTES).read_to_end(&mut opening)?;
    Ok((file, opening))
}

/// Replaces the file whole or not at all, even if the process or the machine dies meanwhile.
pub fn write_atomically(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let earlier = fs::metadata(path).ok();
    // Renaming would replace a device or a pipe, rather than write to it.
    if earlier.as_ref().is_some_and(|about| !about.is_file()) {
        return fs::write(path, bytes);
    }
    let path = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
    let (mut file, draft) = create_draft(&path)?;
    let written = file.write_all(bytes).and_then(|()| file.sync_all());
    drop(file);
    let replaced = written.and_then(|()| {
        earlier.map_or(Ok(()), |about| fs::set_permissions(&draft, about.permissions()))?;
        fs::rename(&draft, &path)
    });
    if replaced.is_err() {
        let _ = fs::remove_file(&draft);
    }
    // This makes the new name durable where folders can be opened; elsewhere the rename does.
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty());
    let _ = File::open(folder.unwrap_or(".".as_ref())).and_then(|folder| folder.sync_all());
    replaced
}

/// A new file beside `path`, under a name that no other writer has.
fn create_draft(path: &Path) -> io::Result<(File, PathBuf)> {
    let mut number = 0_u32;
    loop {
        let draft = path.with_added_extension(format!("{number}.tmp"));
        match File::create_new(&draft) {
            Err(error) if error.kind() == ErrorKind::AlreadyExists && number < 1 << 16 => {
                number += 1
            }
            file => return Ok((file?, draft)),
        }
    }
}
