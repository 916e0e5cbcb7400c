//! Matches as replay files, written by a thread of its own so that a slow disk delays no tick.

use std::collections::{BTreeMap, BTreeSet};
use std::error::Error;
use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc::{self, Sender};
use std::thread::{self, JoinHandle};
use std::time::UNIX_EPOCH;

use samestep_core::{Recorder, ReplayHeader};
use samestep_lockstep::Recorded;

use super::log::{Entry, Log};
use crate::failure::Failure;

const MAX_WAITING_BYTES: usize = 256 << 20;
const MAX_REPLAY_BYTES: usize = 1 << 30;

enum Job {
    Add(Recorded),
    Finish,
    /// Leaves the replay as it is, so that it plays as truncated.
    Abandon,
}

pub(super) struct Replays {
    jobs: Sender<(Arc<str>, Job)>,
    writer: JoinHandle<()>,
    waiting_bytes: Arc<AtomicUsize>,
    /// Matches that have lost a piece, so that the rest is of no use.
    abandoned: BTreeSet<Arc<str>>,
    log: Log,
}

impl Replays {
    pub(super) fn start(folder: &Path, log: &Log) -> Result<Self, Failure> {
        let writable = fs::create_dir_all(folder).and_then(|()| tempfile::tempfile_in(folder));
        writable
            .map_err(|error| Failure::in_file(folder, format!("cannot record here: {error}")))?;
        let (jobs, waiting) = mpsc::channel();
        let waiting_bytes = Arc::new(AtomicUsize::new(0));
        let mut writer = Writer {
            folder: folder.to_owned(),
            open: BTreeMap::new(),
            waiting_bytes: waiting_bytes.clone(),
            log: log.clone(),
        };
        let writer = thread::spawn(move || waiting.iter().for_each(|job| writer.take(job)));
        Ok(Self { jobs, writer, waiting_bytes, abandoned: BTreeSet::new(), log: log.clone() })
    }

    pub(super) fn add(&mut self, name: Arc<str>, piece: Recorded) {
        if self.abandoned.contains(&name) {
            return;
        }
        if self.waiting_bytes.load(Ordering::Relaxed) > MAX_WAITING_BYTES {
            self.log.add(Entry::RecordingFailed(name.clone(), "the disk is too slow".to_owned()));
            self.abandoned.insert(name.clone());
            return self.send(name, Job::Abandon);
        }
        self.waiting_bytes.fetch_add(weight(&piece), Ordering::Relaxed);
        self.send(name, Job::Add(piece));
    }

    pub(super) fn end(&mut self, name: &Arc<str>) {
        self.abandoned.remove(name);
        self.send(name.clone(), Job::Finish);
    }

    fn send(&self, name: Arc<str>, job: Job) {
        // If the writer has panicked it has said so, and matches play on.
        _ = self.jobs.send((name, job));
    }

    /// Waits until all is written.
    pub(super) fn finish(self) {
        drop(self.jobs);
        _ = self.writer.join();
    }
}

/// About how much memory it takes.
fn weight(piece: &Recorded) -> usize {
    let contents = match piece {
        Recorded::Header(bytes, _) => bytes.len(),
        Recorded::Tick(_, input, _) => {
            let commands = input.commands.iter().map(|command| {
                size_of_val(command) + command.payload.len() + size_of_val(&command.entities[..])
            });
            commands.chain(input.held.iter().map(|(_, held)| held.len())).sum()
        }
        _ => 0,
    };
    size_of::<Recorded>() + contents
}

struct Writer {
    folder: PathBuf,
    open: BTreeMap<Arc<str>, Recorder<BoundedFile>>,
    waiting_bytes: Arc<AtomicUsize>,
    log: Log,
}

impl Writer {
    fn take(&mut self, (name, job): (Arc<str>, Job)) {
        if let Job::Add(piece) = &job {
            self.waiting_bytes.fetch_sub(weight(piece), Ordering::Relaxed);
        }
        if let Err(error) = self.write(&name, job) {
            self.open.remove(&name);
            self.log.add(Entry::RecordingFailed(name, error.to_string()));
        }
    }

    fn write(&mut self, name: &Arc<str>, job: Job) -> Result<(), Box<dyn Error>> {
        match (job, self.open.get_mut(name)) {
            (Job::Add(Recorded::Header(bytes, hash)), _) => self.begin(name, &bytes, hash)?,
            (Job::Add(Recorded::Tick(tick, input, hash)), Some(recorder)) => {
                recorder.record_tick(tick, &input, hash)?;
            }
            (Job::Finish, _) => _ = self.open.remove(name).map(Recorder::finish).transpose()?,
            (Job::Abandon, _) => _ = self.open.remove(name),
            (Job::Add(_), _) => {}
        }
        Ok(())
    }

    fn begin(&mut self, name: &Arc<str>, header: &[u8], hash: u64) -> Result<(), Box<dyn Error>> {
        if header.is_empty() {
            return Err("the host did not upload the start of the match".into());
        }
        let header = ReplayHeader::from_bytes(header)?;
        if header.hash() != hash {
            return Err("the host's start of the match is not the agreed one".into());
        }
        let (path, file) = create(&self.folder, name)?;
        let file = BoundedFile { file, room: MAX_REPLAY_BYTES };
        self.open.insert(name.clone(), Recorder::new(file, &header)?);
        self.log.add(Entry::Recording(name.clone(), path));
        Ok(())
    }
}

/// A new file, never one that exists. Of a match's name, only what is safe everywhere is kept.
fn create(folder: &Path, name: &str) -> io::Result<(PathBuf, File)> {
    let name = name.replace(|one: char| !one.is_ascii_alphanumeric() && one != '-', "_");
    let seconds = UNIX_EPOCH.elapsed().unwrap_or_default().as_secs();
    let mut path = folder.join(format!("{seconds}-{name}.replay"));
    for number in 2.. {
        match File::create_new(&path) {
            Err(error) if error.kind() == ErrorKind::AlreadyExists => {
                path.set_file_name(format!("{seconds}-{name}.{number}.replay"));
            }
            outcome => return outcome.map(|file| (path, file)),
        }
    }
    Err(ErrorKind::AlreadyExists.into())
}

struct BoundedFile {
    file: File,
    room: usize,
}

impl Write for BoundedFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if bytes.len() > self.room {
            return Err(io::Error::other("a replay takes at most 1 GiB"));
        }
        self.file.write(bytes).inspect(|written| self.room -= written)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file.flush()
    }
}
