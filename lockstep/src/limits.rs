//! What one connection may cost. Exceeding a limit closes that connection and no other.

use std::ops::RangeInclusive;
use std::time::Duration;

/// Connections to one authority: players, spectators and those still joining.
pub const MAX_CONNECTIONS: usize = 128;
/// Spectators in one match.
pub const MAX_SPECTATORS: usize = 64;
/// The valid values for the largest packet to send. Any size up to the top of the range is accepted
/// from a peer.
pub const PACKET_BYTES: RangeInclusive<usize> = 128..=65_000;
/// Packets per second, not counting uploads or one reply to each packet sent to the peer. A burst
/// may be twice as large.
pub const MAX_PACKETS_PER_SECOND: u32 = 5_000;
/// Requests per second, such as pauses and seat choices. A burst may be twice as large.
pub const MAX_REQUESTS_PER_SECOND: u32 = 20;
/// Entities that one client's commands name per second. A burst may be twice as large.
pub const MAX_ENTITIES_PER_SECOND: u32 = 4_000_000;
/// The first message of a client, which holds its manifest.
pub const MAX_HELLO_BYTES: usize = 4 << 20;
/// A compressed set-up or snapshot.
pub const MAX_STATE_BYTES: usize = 64 << 20;
/// One command as a replay holds it, where entities take about two bytes each.
pub const MAX_COMMAND_BYTES: usize = 2 << 20;
/// A held input, or a seat's own data.
pub const MAX_VALUE_BYTES: usize = 4096;
/// One seat's commands that no tick has taken yet.
pub const MAX_QUEUED_COMMANDS: usize = 8192;
/// The bytes of those commands.
pub const MAX_QUEUED_BYTES: usize = 8 << 20;
/// One seat's commands in one tick. The rest move to later ticks.
pub const MAX_TICK_COMMANDS: usize = 256;
/// A tick takes no further command from a seat once it has this many bytes of them.
pub const MAX_TICK_BYTES: usize = 32 << 10;
/// How far ahead of the last closed tick input can be addressed.
pub const MAX_INPUT_DELAY_TICKS: u32 = 64;
/// How far a client may predict. Input is never addressed further ahead.
pub const MAX_PREDICTION_TICKS: u32 = MAX_INPUT_DELAY_TICKS;
/// The shortest timeout. With less, the silence between a healthy peer's heartbeats could close it.
pub const MIN_TIMEOUT: Duration = Duration::from_millis(200);
/// How far a client may fall behind.
pub const MAX_LAG_TICKS: u32 = 6_000;
/// The bytes of the closed ticks that are kept for the client that is furthest behind.
pub const MAX_LAG_BYTES: usize = 128 << 20;
/// How often one connection is healed. Its next desync closes it.
pub const MAX_HEALS: u32 = 8;
/// Game speeds, in percent.
pub const SPEED_PERCENT: RangeInclusive<u32> = 10..=1600;
/// A lower speed counts as a pause.
pub const CRAWL_PERCENT: u32 = 50;
/// How long a client may be busy with loading a world, or hold up a tick that waits for everyone.
pub const LOAD_TIMEOUT: Duration = Duration::from_secs(120);
/// An upload goes on for as long as this much of it arrives within each timeout.
pub const MIN_PROGRESS_BYTES: u64 = 4096;
/// How far spectators can be kept behind the match.
pub const MAX_SPECTATOR_DELAY_TICKS: u32 = 36_000;
/// For how long the ticks that an absent player has missed are kept, in seconds of play. One who
/// returns later is sent a state instead.
pub const RETURN_SECONDS: u32 = 60;
/// Events that wait to be polled. Beyond this the oldest is forgotten.
pub const MAX_EVENTS: usize = 4096;
/// Clients in one [sync check](crate::sync_check).
pub const MAX_SYNC_CLIENTS: usize = 32;

/// The longest half-life of a correction.
pub const MAX_HALF_LIFE_MS: usize = 10_000;
