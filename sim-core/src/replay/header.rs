//! How a recorded match begins.

use samestep_config::Manifest;

use crate::error::{FormatError, SimError};
use crate::format::envelope::{Signature, open, seal};
use crate::format::{Blob, Reader, encode, require};
use crate::game::setup::Setup;
use crate::saved::SavedSnapshot;
use crate::simulation::Simulation;

const HEADER: Signature = Signature { name: "replay header", magic: *b"SAMEHEAD", version: 1 };

/// All that a replay needs besides each tick's input and hash. A host can send its bytes to a
/// relay, which then records without simulating.
#[derive(Clone, Debug)]
pub struct ReplayHeader {
    manifest: Manifest,
    setup: Setup,
    hash: u64,
    state: Option<SavedSnapshot>,
}

impl ReplayHeader {
    /// Begins where `simulation` is now. It includes a snapshot only if the start systems could not
    /// recreate the state.
    pub fn new(simulation: &Simulation) -> Result<Self, SimError> {
        let state = (!simulation.is_as_started()).then(|| simulation.save()).transpose()?;
        Ok(Self {
            manifest: simulation.definition().manifest().clone(),
            setup: simulation.view().setup().clone(),
            hash: simulation.hash(),
            state,
        })
    }

    pub(crate) fn from_state(state: SavedSnapshot) -> Self {
        let (manifest, setup) = (state.manifest().clone(), state.setup().clone());
        Self { manifest, setup, hash: state.hash(), state: Some(state) }
    }

    /// Compressed and checksummed.
    pub fn to_bytes(&self) -> Vec<u8> {
        let state = self.state.as_ref().map(SavedSnapshot::to_bytes).unwrap_or_default();
        let mut body = Vec::new();
        encode(&(Blob(self.manifest.as_bytes()), self.hash.to_le_bytes(), Blob(&state)), &mut body);
        self.setup.write(&mut body);
        seal(HEADER, &body)
    }

    /// Reads what [`to_bytes`](Self::to_bytes) gave. The bytes may be untrusted.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, FormatError> {
        let body = open(HEADER, bytes)?;
        let mut reader = Reader::new("the replay's header", &body);
        let (Blob(manifest), hash, Blob(state)) = reader.read()?;
        let header = Self {
            manifest: Manifest::from_bytes(manifest)
                .map_err(|error| FormatError::Inconsistent(error.to_string()))?,
            setup: Setup::read(&mut reader)?,
            hash: u64::from_le_bytes(hash),
            state: (!state.is_empty()).then(|| SavedSnapshot::from_bytes(state)).transpose()?,
        };
        reader.finish()?;
        let agrees = header.state.as_ref().is_none_or(|state| {
            (state.manifest(), state.setup(), state.hash())
                == (&header.manifest, &header.setup, header.hash)
        });
        require(agrees, || "the replay's first state is of another match".to_owned())?;
        Ok(header)
    }

    /// The manifest of the game that was played, with its settings and content.
    pub fn manifest(&self) -> &Manifest {
        &self.manifest
    }

    /// The match's set-up.
    pub fn setup(&self) -> &Setup {
        &self.setup
    }

    /// The tick after which recording begins.
    pub fn tick(&self) -> u32 {
        self.state.as_ref().map_or(0, SavedSnapshot::tick)
    }

    /// The hash of that tick.
    pub fn hash(&self) -> u64 {
        self.hash
    }

    pub(super) fn state(&self) -> Option<&SavedSnapshot> {
        self.state.as_ref()
    }
}
