//! Bytes that are corrupt, cut, foreign, newer, absurd or forged.

use samestep_core::{FormatError, MAX_SNAPSHOT_BYTES, SavedSnapshot, Simulation, TickInput};
use twox_hash::XxHash3_64;

use crate::{farm, played};

fn snapshot_bytes() -> Vec<u8> {
    played(&farm(|_| ()), 8).save().unwrap().to_bytes()
}

fn error(bytes: &[u8]) -> String {
    SavedSnapshot::from_bytes(bytes).unwrap_err().to_string()
}

/// Follows `docs/formats.md`, for a body of one block.
fn body_of(sealed: &[u8]) -> Vec<u8> {
    let length = u64::from_le_bytes(sealed[20..28].try_into().unwrap());
    lz4_flex::decompress(&sealed[32..sealed.len() - 8], length as usize).unwrap()
}

fn seal(body: &[u8], claimed: u64) -> Vec<u8> {
    let block = lz4_flex::compress(body);
    let mut sealed = b"SAMESNAP\x01\0\0\0".to_vec();
    sealed.extend((block.len() as u64 + 40).to_le_bytes());
    sealed.extend(claimed.to_le_bytes());
    sealed.extend((block.len() as u32).to_le_bytes());
    sealed.extend(block);
    sealed.extend(XxHash3_64::oneshot(&sealed).to_le_bytes());
    sealed
}

#[test]
fn every_cut_and_every_changed_byte_is_noticed() {
    let bytes = snapshot_bytes();
    for position in 0..bytes.len() {
        assert!(error(&bytes[..position]).starts_with("truncated"));
        let mut changed = bytes.clone();
        changed[position] ^= 0x10;
        assert!(position < 28 || error(&changed) == "corrupt: its checksum does not match");
        assert!(SavedSnapshot::from_bytes(&changed).is_err());
    }
}

#[test]
fn foreign_newer_and_absurd_bytes_are_named() {
    assert_eq!(error(b"\x89PNG\r\n\x1a\n and so on"), "not a Samestep snapshot");
    let mut newer = snapshot_bytes();
    newer[8] = 2;
    assert_eq!(
        SavedSnapshot::from_bytes(&newer).unwrap_err(),
        FormatError::Newer { found: 2, known: 1 }
    );

    let (body, limit) = (body_of(&snapshot_bytes()), MAX_SNAPSHOT_BYTES as u64);
    assert!(error(&seal(&body, limit + 1)).starts_with("too large: its uncompressed size"));
    assert!(error(&seal(&body, limit)).starts_with("inconsistent: it does not hold the"));
    let endless_manifest = [&[253][..], &[0xff; 8]].concat();
    assert!(error(&seal(&endless_manifest, 9)).contains("claims more than it holds"));
    let endless_commands = [&[0, 0, 253][..], &[0xff; 8]].concat();
    assert!(matches!(TickInput::read_bytes(&endless_commands), Err(FormatError::TooLarge { .. })));
}

/// A peer can change any byte and mend the checksum.
#[test]
fn a_forged_snapshot_is_refused_or_is_sound() {
    let (game, patched) = (farm(|_| ()), farm(|game| game.set("farm.tax", "2")));
    let original = SavedSnapshot::from_bytes(&snapshot_bytes()).unwrap();
    let body = body_of(&snapshot_bytes());
    assert_eq!(seal(&body, body.len() as u64), snapshot_bytes());
    let mut causes = String::new();
    for (position, change) in (0..body.len()).flat_map(|at| [(at, 1), (at, 2), (at, 0x80)]) {
        let mut forged = body.clone();
        forged[position] ^= change;
        let saved = match SavedSnapshot::from_bytes(&seal(&forged, body.len() as u64)) {
            Ok(saved) => saved,
            Err(error) => {
                causes += &format!("{error}\n");
                continue;
            }
        };
        let is_unnoticed = saved.load(&game).is_ok_and(|loaded| loaded.differences.is_empty());
        assert!(!is_unnoticed, "byte {position} changed, and the hash did not");
        saved.for_each_value(|_, _| true, drop);
        saved.compare(&original, 10);
        // Migration cannot lean on the hash, so this shows that the structure alone is checked.
        let migrated = saved.migrate(&patched).inspect_err(|error| causes += &format!("{error}\n"));
        let Ok(migrated) = migrated else { continue };
        let mut simulation = Simulation::from_snapshot(&migrated.snapshot);
        if (0..3).all(|_| simulation.step().is_ok()) {
            let again = SavedSnapshot::from_bytes(&simulation.save().unwrap().to_bytes()).unwrap();
            assert_eq!(again.load(&patched).unwrap().snapshot.hash(), simulation.hash());
        }
    }
    for cause in [
        "has generation 0",
        "cannot belong to player",
        "do not fit its",
        "lists a holder twice",
        "belongs to an entity or player that does not exist",
        "has a list of an impossible length",
        "has the wrong size",
        "neither 0 nor 1",
        "is out of order",
        "is overdue",
        "which has ended",
        "is not in its place",
        "a seat is not of the seat type",
    ] {
        assert!(causes.contains(cause), "no forgery was refused with {cause:?}");
    }
}
