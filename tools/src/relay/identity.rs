//! The relay's certificate: read from files, or made once and kept.

use std::fs;
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use samestep_lockstep::quic::Identity;
use tempfile::NamedTempFile;

use crate::failure::Failure;
use crate::loading::read_text;
use crate::progress;
use crate::terminal::shown;

/// In the user's home folder.
const KEPT_FILE: &str = ".samestep/relay.pem";

#[derive(clap::Args)]
pub(super) struct Certificate {
    /// A certificate chain in PEM form [default: one for clients to pin, kept in ~/.samestep/relay.pem]
    #[arg(long, value_name = "FILE", requires = "key_file")]
    certificate_file: Option<PathBuf>,
    /// Its private key in PEM form
    #[arg(long, value_name = "FILE", requires = "certificate_file")]
    key_file: Option<PathBuf>,
}

impl Certificate {
    pub(super) fn identity(&self) -> Result<Identity, Failure> {
        match self.certificate_file.as_ref().zip(self.key_file.as_ref()) {
            Some((chain, key)) => read(chain, key),
            None => self_signed(),
        }
    }
}

fn read(chain: &Path, key: &Path) -> Result<Identity, Failure> {
    Identity::from_pem(&read_text(chain)?, &read_text(key)?)
        .map_err(|error| Failure::new(format!("{} with {}: {error}", shown(chain), shown(key))))
}

/// It is kept, since clients that have pinned it could not return to a restarted relay with another.
fn self_signed() -> Result<Identity, Failure> {
    let made =
        rcgen::generate_simple_self_signed(["localhost".to_owned()]).map_err(Failure::new)?;
    let both = made.cert.pem() + &made.signing_key.serialize_pem();
    match keep_unless_there(&both) {
        Ok(path) => read(&path, &path),
        Err(error) => {
            progress::tell(format_args!(
                "a restart will change the certificate: ~/{KEPT_FILE}: {error}"
            ));
            Identity::from_pem(&both, &both).map_err(Failure::new)
        }
    }
}

fn keep_unless_there(pem: &str) -> io::Result<PathBuf> {
    let path = std::env::home_dir().ok_or(ErrorKind::NotFound)?.join(KEPT_FILE);
    if !path.exists() {
        let folder = path.with_file_name("");
        fs::create_dir_all(&folder)?;
        // Only its owner can read it.
        let mut file = NamedTempFile::new_in(folder)?;
        file.write_all(pem.as_bytes())?;
        // Another relay may have been quicker.
        file.persist_noclobber(&path)
            .map(drop)
            .or_else(|failed| path.exists().then_some(()).ok_or(failed.error))?;
    }
    Ok(path)
}
