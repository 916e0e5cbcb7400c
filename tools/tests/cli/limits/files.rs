//! What a snapshot, a set-up, a tick's input or a replay can claim.

use samestep_core::{
    Builder, Definition, Kind, Player, Replay, SavedSnapshot, Setup, Simulation, TickInput, record,
};

use super::games::bytes_type;
use super::{MIB, assert_limit, assert_refused, capped};
use crate::Folder;
use crate::specification::{Snapshot, check, seal, var};

const GIB: usize = 1 << 30;

record! { struct Large = "test.large" { words: [[u64; 32]; 16] } }

fn game(revision: u32) -> Definition {
    let mut game = Builder::new();
    game.module("test", revision);
    game.declare(Kind::Component, bytes_type("test.large", 4096).unwrap(), None).unwrap();
    game.declare(Kind::List, bytes_type("test.byte", 1).unwrap(), None).unwrap();
    game.freeze().unwrap()
}

/// An empty world, after `change`.
fn forged(change: impl FnOnce(&mut Snapshot)) -> Vec<u8> {
    let saved = Simulation::new(&game(1), Setup::new(1, 1)).unwrap().save().unwrap();
    let mut snapshot = Snapshot::read(&saved.to_bytes());
    change(&mut snapshot);
    snapshot.write()
}

/// Reads it into a patched game, where the state hash cannot be checked.
fn migrate(snapshot: &[u8]) -> Result<Simulation, Box<dyn std::error::Error>> {
    Ok(Simulation::from_snapshot(&SavedSnapshot::from_bytes(snapshot)?.migrate(&game(2))?.snapshot))
}

/// So many live entities of nobody's.
fn entities(count: usize) -> [Vec<u8>; 3] {
    [1_u32.to_le_bytes().repeat(count), vec![0; count], vec![0xff; count / 64 * 8]]
}

#[test]
fn a_snapshots_size() {
    capped(64, || {
        let mut envelope = forged(|_| {});
        envelope[20..28].copy_from_slice(&(GIB as u64 + 1).to_le_bytes());
        let cause = "its uncompressed size in bytes is 1073741825, over the limit of 1073741824";
        assert_refused(SavedSnapshot::from_bytes(&envelope), cause);

        // One row in each of 257 pages of 4 MiB.
        let sparse = forged(|snapshot| {
            snapshot.entities = entities(258 * 1024);
            let [holders, _, values] = snapshot.section("test.large") else { unreachable!() };
            (*holders, *values) = (1024_u32.to_le_bytes().repeat(257), vec![0; 257 * 4096]);
        });
        assert_refused(migrate(&sparse), "its size in memory is 1077936");
    });
}

#[test]
fn a_world_too_large_to_load_is_not_saved() {
    let mut game = Builder::new();
    game.component::<Large>();
    game.system("test.fill_a_page", |tick| {
        let page: Vec<_> = (0..1024).map(|_| tick.spawn(Player::NOBODY)).collect();
        tick.add(page[0], Large::default());
    });
    let game = game.freeze().unwrap();
    // The world itself takes a GiB, so two do not fit at once.
    capped(1200, || {
        let mut world = Simulation::new(&game, Setup::new(1, 1)).unwrap();
        (0..255).for_each(|_| world.step().unwrap());
        let last_save = world.save().unwrap().to_bytes();
        world.step().unwrap();
        assert_refused(world.save(), "cannot be saved: too large: its size in memory is 1073741");
        world.step().unwrap();
        drop(world);
        SavedSnapshot::from_bytes(&last_save).unwrap().load(&game).unwrap();
    });
}

#[test]
fn a_snapshots_contents() {
    capped(192, || {
        let crowded = forged(|snapshot| snapshot.entities = entities((1 << 22) + 1));
        assert_refused(migrate(&crowded), "entities is 4194305, over the limit of 4194304");
        let long_list = forged(|snapshot| {
            let [holders, lengths, _] = snapshot.section("test.byte") else { unreachable!() };
            (*holders, *lengths) = (vec![0; 4], (256 * MIB as u32 + 1).to_le_bytes().to_vec());
        });
        assert_refused(migrate(&long_list), "test.byte has a list of an impossible length");
    });
}

#[test]
fn the_last_tick() {
    capped(64, || {
        assert_limit(u32::MAX as usize, "at most 2^32 - 1 ticks", |tick| {
            migrate(&forged(|snapshot| snapshot.tick = tick - 1)).unwrap().step()
        });
    });
}

#[test]
fn a_setup() {
    let read = |parts: &[&[u8]]| Setup::from_bytes(&seal(b"SAMESETU", &parts.concat()));
    capped(64, || {
        assert_limit(16, "players is 17, over the limit of 16", |seats| {
            read(&[&[0], &var(seats), &[0, 0].repeat(seats), &[0]])
        });
        assert_refused(read(&[&[0, 0], &var(65_537)]), "parts is 65537, over the limit of 65536");
    });
}

#[test]
fn a_ticks_input() {
    let read = |parts: &[&[u8]]| TickInput::read_bytes(&parts.concat());
    capped(128, || {
        assert_refused(TickInput::read_bytes(&vec![0; 64 * MIB + 1]), "over the limit of 67108864");
        for empty_lists in 0..3 {
            let claim = read(&[&vec![0; empty_lists], &var((1 << 20) + 1)]);
            assert_refused(claim, "is 1048577, over the limit of 1048576");
        }
        let command = read(&[&[0, 0, 1, 1, 1], &[0; 8], &[0], &var((1 << 22) + 1)]);
        assert_refused(command, "a command's entities is 4194305, over the limit of 4194304");
    });
}

#[test]
fn a_replays_record() {
    let claiming = |size: usize| {
        let head = [&[1], &(size as u32).to_le_bytes()[..]].concat();
        Replay::from_bytes([&b"SAMEPLAY\x01\0\0\0"[..], &head, &check(12, &head)].concat())
    };
    capped(64, || {
        assert_refused(claiming(GIB), "truncated");
        assert_refused(claiming(GIB + 1), "is 1073741825, over the limit of 1073741824");
    });
}

/// Elsewhere the file might really take 4 GiB.
#[cfg(target_os = "linux")]
#[test]
fn a_replays_file() {
    capped(128, || {
        let folder = Folder::new();
        folder.json("run levels/a.toml --ticks 1 --record r", 0);
        let file = std::fs::File::options().write(true).open(folder.0.path().join("r"));
        file.unwrap().set_len(4 * GIB as u64 + 1).unwrap();
        let cause = "is 4294967297, over the limit of 4294967296";
        assert_refused(Err::<(), _>(folder.refusal("replay info r")), cause);
    });
}
