/* The C interface of Samestep. Generated from ffi/: change it there, then run
 * SAMESTEP_BLESS=1 cargo test -p samestep-ffi --test header
 *
 * A pointer may be null only where that is said; elsewhere null is an error. Strings are UTF-8 and
 * end with a zero. The library copies what it needs. Using a freed object is undefined.
 *
 * Arguments run receiver, inputs, outputs. An output of the type `T **`, where T has a `_free`
 * function, is the caller's to free. `size` counts bytes, and `count` and `capacity` elements. An
 * `int64_t` length, angle or fraction is a 32.32 number of metres, radians or wholes. Names that
 * end in `_us` are microseconds, and `now_us` counts from any fixed moment.
 *
 * Later versions may add functions and constants, and fields to the end of a struct that begins
 * with its `size`. Every other struct keeps its layout, though `reserved` may gain a meaning.
 */
/* clang-format off */

#ifndef SAMESTEP_H
#define SAMESTEP_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// Increases whenever something is added to this header. Pass it to `ss_builder_new`.
#define SS_ABI_VERSION 2

// At most one value on each entity.
#define SS_ROLE_COMPONENT 0

// The element of a list on each entity, each player and the world.
#define SS_ROLE_LIST 1

// One value in the world.
#define SS_ROLE_SINGLETON 2

// One value for each player.
#define SS_ROLE_PLAYER_SINGLETON 3

// The payload of an event.
#define SS_ROLE_EVENT 4

// The players' held input, in place of `ss_default_input`.
#define SS_ROLE_INPUT 5

// What each seat chooses in the lobby.
#define SS_ROLE_SEAT 6

// The row of a part of the match set-up.
#define SS_ROLE_SETUP_PART 7

// The row of a content table, whose ID is the type's.
#define SS_ROLE_TABLE 8

// Frames do not show it.
#define SS_AUDIENCE_NONE 0

// Frames show it to its owner.
#define SS_AUDIENCE_OWNER 1

// Frames show it to its owner's team.
#define SS_AUDIENCE_ALLIES 2

// Frames show it to whoever sees its entity.
#define SS_AUDIENCE_SEEN 3

// Frames show it to everyone.
#define SS_AUDIENCE_ALL 4

// The setting is a 32.32 number.
#define SS_SETTING_FIXED 0

// The setting is a whole number.
#define SS_SETTING_INTEGER 1

// The setting is 0 or 1.
#define SS_SETTING_BOOL 2

// The setting is text.
#define SS_SETTING_TEXT 3

// A line from `position` to `end`.
#define SS_DRAWN_LINE 0

// A horizontal circle of `radius` around `position`.
#define SS_DRAWN_CIRCLE 1

// A sphere of `radius` around `position`.
#define SS_DRAWN_SPHERE 2

// A box of `half_size` around `position`, rotated by `rotation`.
#define SS_DRAWN_BOX 3

// `text` at `position`.
#define SS_DRAWN_LABEL 4

// The event has happened.
#define SS_EVENT_CONFIRMED 0

// The event happened in a predicted world, and will be confirmed or cancelled.
#define SS_EVENT_PREDICTED 1

// The predicted event with this key did not happen after all.
#define SS_EVENT_CANCELLED 2

// The packet must be delivered once and in order.
#define SS_CHANNEL_RELIABLE 0

// The packet may be lost, repeated or reordered.
#define SS_CHANNEL_UNRELIABLE 1

// A connection may watch without the host's permission.
#define SS_RIGHT_WATCH 1

// A connection may offer the match and be its host without a seat, as a dedicated server does.
#define SS_RIGHT_HOST 2

// A connection may be the referee.
#define SS_RIGHT_REFEREE 4

// A client holds `seat`. One that it has taken over has no token.
#define SS_MATCH_SEATED 1

// A client has given `seat`, which it had taken over, back to its owner.
#define SS_MATCH_UNSEATED 2

// A client's list of seats, or the host, has changed.
#define SS_MATCH_SEATS_CHANGED 3

// A client has a world at `tick`, and play continues from it. It is the match's first state, the
// client's own after a reconnection, or a peer's after a rejoin or a desync.
#define SS_MATCH_LOADED 4

// The match was paused or resumed, or its speed changed. `is_paused` and `speed_percent` apply
// after `tick`.
#define SS_MATCH_PACE 5

// The match is waiting for `players`. The list is empty when it continues.
#define SS_MATCH_WAITING 6

// Hashes first differed on `tick`, and `evidence` shows `players` to be wrong. See also `was_tie`.
#define SS_MATCH_DESYNC 7

// A connection is over, with `reason` and `message`. Send its remaining packets, then close it.
#define SS_MATCH_CLOSED 8

// An authority has admitted `connection` to the seats of `players`. A spectator has none.
#define SS_MATCH_JOINED 9

// An authority's clients agree on the first hash, and play begins.
#define SS_MATCH_STARTED 10

// The bot of the one seat in `players` failed with `message`, and has been removed.
#define SS_MATCH_BOT_FAILED 11

// The number of `spectators` has changed.
#define SS_MATCH_SPECTATORS 12

// An authority has rebuilt a match from what the clients hold, and goes on after `tick`.
#define SS_MATCH_RESUMED 13

// The connection to a relay was lost, with `reason` and `message`, and its link is making a new
// one. `SS_MATCH_LOADED` follows when play goes on, or `SS_MATCH_CLOSED` when the link gives up.
#define SS_MATCH_INTERRUPTED 14

// Nothing shows who is wrong, so the desync is unresolved.
#define SS_EVIDENCE_NONE 0

// The players at fault recomputed the tick, and got a different hash.
#define SS_EVIDENCE_RECOMPUTATION 1

// A strict majority of all players' machines, absent ones included, disagrees with the players at
// fault.
#define SS_EVIDENCE_MAJORITY 2

// The referee disagrees with the players at fault.
#define SS_EVIDENCE_REFEREE 3

// The two ends speak different protocols.
#define SS_REASON_VERSION 1

// The manifests differ. The message has a line for each difference.
#define SS_REASON_MISMATCH 2

// The game has opted out of lockstep.
#define SS_REASON_LOCAL_PROFILE 3

// The password is not the host's.
#define SS_REASON_PASSWORD 4

// The first to arrive offered no match.
#define SS_REASON_NO_MATCH 5

// There is no room.
#define SS_REASON_FULL 6

// That seat is someone else's.
#define SS_REASON_SEAT 7

// The token is not that seat's.
#define SS_REASON_TOKEN 8

// Input came for a seat that the connection never held.
#define SS_REASON_FORGED_ISSUER 9

// The peer broke the protocol.
#define SS_REASON_MALFORMED 10

// A stated limit was exceeded.
#define SS_REASON_LIMIT 11

// Joining or loading was not finished in time.
#define SS_REASON_HANDSHAKE 12

// Nothing has arrived for too long.
#define SS_REASON_TIMED_OUT 13

// The peer sends, but acknowledges nothing.
#define SS_REASON_NOT_READING 14

// Its owner, or the transport, closed it.
#define SS_REASON_LEFT 15

// The host dropped it.
#define SS_REASON_DROPPED 16

// Its token was presented on a newer connection.
#define SS_REASON_REPLACED 17

// It was shown to be wrong, and was not to be healed.
#define SS_REASON_DESYNC 18

// No peer could supply a state with the agreed hash.
#define SS_REASON_NO_STATE 19

// The simulation could not be created or stepped.
#define SS_REASON_SIMULATION 20

// The transport failed, or a relay turned the connection away.
#define SS_REASON_TRANSPORT 21

// The match has fewer seats.
#define SS_REASON_NO_SUCH_SEAT 22

// It asked for what the host, or the authority's owner, has not allowed.
#define SS_REASON_NOT_ALLOWED 23

// It came to resume its match, and the authority runs a different one.
#define SS_REASON_OTHER_MATCH 24

// The match has continued with different ticks from this client's. The client keeps its world. If
// it reconnects once more, it loads the match's state instead.
#define SS_REASON_FORKED 25

// Ticks close on schedule. Late input moves to a later tick, so a slow player holds up nobody.
#define SS_PACING_SCHEDULED 0

// Ticks close on schedule, but not before every player's input is in.
#define SS_PACING_WAIT_FOR_EVERYONE 1

// Ticks close as soon as every player's input is in.
#define SS_PACING_UNPACED 2

// The most clients in a sync check.
#define SS_SYNC_MAX_CLIENTS 32

// 1 as a scalar. Scalars are `int64_t` holding the value times 2^32. Overflow saturates, and an
// undefined result is 0.
#define SS_FIXED_ONE 4294967296

// Room for any scalar as text, with its terminating zero.
#define SS_FIXED_TEXT_SIZE 24

// For giving a unit components. Those that its type carries are added next, and replace these.
#define SS_UNIT_STAGE_EQUIP 0

// For changing its numbers, as modifiers do.
#define SS_UNIT_STAGE_ADJUST 1

// The unit has everything that its type and the strategy modules give it.
#define SS_UNIT_STAGE_READY 2

// A special height that makes a hole in a height field around its point.
#define SS_PHYSICS_HOLE (-9223372036854775807 - 1)

// A whole tick. The other stages lie within it, and never within each other.
#define SS_STAGE_TICK 0

// The handler of one command.
#define SS_STAGE_COMMAND 1

// The handler of one timer.
#define SS_STAGE_TIMER 2

// A serial system.
#define SS_STAGE_SYSTEM 3

// All the batches of a parallel system.
#define SS_STAGE_PARALLEL_SYSTEM 4

// Applying the messages, spawns and removals that a parallel system queued.
#define SS_STAGE_EFFECTS 5

// An unsigned integer, or an enum over one.
#define SS_SCALAR_UNSIGNED 0

// A signed integer, or an enum over one.
#define SS_SCALAR_SIGNED 1

// One byte: 0 or 1.
#define SS_SCALAR_BOOL 2

// A 32.32 number in an `int64_t`.
#define SS_SCALAR_FIXED 3

// An `ss_entity`.
#define SS_SCALAR_ENTITY 4

// The `ss_key` of a row's name in a `uint64_t`, or zero for no row.
#define SS_SCALAR_CONTENT 5

// Crowds that avoid each other and walls.
#define SS_RTS_MOVEMENT 1

// Move, attack, patrol and the rest. It brings `SS_RTS_MOVEMENT`.
#define SS_RTS_ORDERS 2

// Fog of war.
#define SS_RTS_VISION 4

// Health and weapons.
#define SS_RTS_COMBAT 8

// Upgrades and effects.
#define SS_RTS_MODIFIERS 16

// All five.
#define SS_RTS_ALL 31

// Open ground.
#define SS_TERRAIN_GROUND 0

// Walkable at the same speed as ground, unless a movement class says otherwise.
#define SS_TERRAIN_SWAMP 1

// Blocks walking but not sight.
#define SS_TERRAIN_WATER 2

// Blocks walking and sight.
#define SS_TERRAIN_TREES 3

// Blocks walking and sight. Everything outside the map is wall.
#define SS_TERRAIN_WALL 4

// A cell that the player has never seen. The frame buffer `rts.fog_texture` has one such byte for
// each cell of the singleton `rts.fog_grid`, row after row, or none if nothing is hidden.
#define SS_FOG_UNEXPLORED 0

// A cell that the player has seen, but does not see now.
#define SS_FOG_EXPLORED 128

// A cell that the player sees.
#define SS_FOG_VISIBLE 255

// The most bytes in any file that a scenario names. A caller may stop reading one byte past this.
#define SS_SCENARIO_MAX_FILE_BYTES 67108864

// The player is playing.
#define SS_PRESENCE_PRESENT 0

// The player is disconnected, and may return.
#define SS_PRESENCE_DROPPED 1

// The player has given up.
#define SS_PRESENCE_SURRENDERED 2

// The command's handler rejected it.
#define SS_REJECT_HANDLER 0

// The command named a live entity that its issuer does not own.
#define SS_REJECT_NOT_OWNER 1

// The command had the wrong size, an invalid bool or enum, or too many entities.
#define SS_REJECT_MALFORMED 2

// The game has no such command.
#define SS_REJECT_UNKNOWN_TYPE 3

// The system runs on every tick, after the early ones.
#define SS_PHASE_UPDATE 0

// The system runs once, to read the set-up and produce tick 0.
#define SS_PHASE_START 1

// The system runs on every tick, after commands and timers.
#define SS_PHASE_EARLY 2

// The system runs on every tick, last.
#define SS_PHASE_LATE 3

// The system runs for entities with this component, and reads it on any entity.
#define SS_ACCESS_READ 0

// The system runs for entities with this component, and changes its own entity's.
#define SS_ACCESS_WRITE 1

// The system skips entities with this component.
#define SS_ACCESS_WITHOUT 2

// The system reads this component or list on any entity.
#define SS_ACCESS_LOOKUP 3

// The system edits its own entity's list.
#define SS_ACCESS_EDIT_LIST 4

// The most components in one loop.
#define SS_MAX_TERMS 16

// The subject is the whole match.
#define SS_SUBJECT_WORLD 0

// The subject is a player.
#define SS_SUBJECT_PLAYER 1

// The subject is an entity.
#define SS_SUBJECT_ENTITY 2

// A special value for a type's `key`. Every use then computes the key, and compares `fields` with
// the declared ones.
#define SS_KEY_WITH_FIELDS 1

// A special value for a type's `field_count`. `initial` then points to the 64-bit digest of its
// field list, which every use compares with the declared one's. The C++ headers compute it at
// compile time.
#define SS_FIELDS_BY_DIGEST 4294967295

// The outcome of a call. On anything but `SS_OK` its outputs are untouched, and `ss_last_error`
// names the cause. Later versions may add values.
enum ss_status
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : int32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    // It worked.
    SS_OK = 0,
    // There is no such component, row, event or timer, or this view may not see it.
    SS_ABSENT = 1,
    // The entity is null, or no longer exists.
    SS_STALE_ENTITY = 2,
    // The player has no seat.
    SS_UNKNOWN_PLAYER = 3,
    // A pointer that is needed was null.
    SS_NULL_POINTER = 4,
    // A type or an options struct does not have the size that the library knows.
    SS_WRONG_SIZE = 5,
    // An argument is invalid: an unknown constant, text that is not UTF-8, a closed viewer.
    SS_INVALID_ARGUMENT = 6,
    // The builder was not told of this type or ID for this use.
    SS_UNREGISTERED = 7,
    // A parallel system accessed a type that it did not declare.
    SS_UNDECLARED = 8,
    // A stated limit was reached.
    SS_LIMIT = 9,
    // A declaration, setting, set-up or manifest was refused.
    SS_INVALID_CONFIG = 10,
    // The simulation is in use: by the system that made this call, or by another thread.
    SS_BUSY = 11,
    // Game code failed, threw or panicked. The simulation will not step until it is restored.
    SS_FAILED = 12,
    // Two things differ that must have the same game, version or field list.
    SS_MISMATCH = 13,
    // The library or a callback panicked outside any system.
    SS_PANICKED = 14,
    // A snapshot or a replay is in another format, too new, truncated, corrupt or inconsistent.
    SS_BAD_FORMAT = 15,
    // A file could not be read or written.
    SS_IO = 16,
    // The same game and input gave a different hash from the recorded one.
    SS_DIVERGED = 17,
    // A client's request is not allowed, or not now: it lacks the seat, or is not the host.
    SS_REFUSED = 18,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum ss_status ss_status;
#else
typedef int32_t ss_status;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// Runs one match, and never simulates. One thread at a time may use it.
//
// Update it after receiving packets, and at the time that `ss_authority_next_update` gives. Then
// drain the packets, and then the events.
typedef struct ss_authority ss_authority;

// What a bot can do between two ticks. It is valid during the callback, on that thread.
typedef struct ss_bot_turn ss_bot_turn;

// Collects a game's declarations. The first error is returned at once, and again by
// `ss_builder_freeze`.
typedef struct ss_builder ss_builder;

// A byte buffer that the library has allocated.
typedef struct ss_bytes ss_bytes;

// What a drawing draws on. It is valid during the callback, on that thread. Colours are
// `0xRRGGBB`, and a negative radius or size counts as zero.
typedef struct ss_canvas ss_canvas;

// One machine in a match. One thread at a time may use it, and a call from its own systems gets
// `SS_BUSY`.
//
// Each frame, receive what has arrived, step until no tick is due, submit input, update, and drain
// the packets and the events.
typedef struct ss_client ss_client;

// Writes each tick of a client's match once its hash has been compared, so a replay stays whole and
// right across a lost connection or a heal. One thread at a time may use it.
typedef struct ss_client_recorder ss_client_recorder;

// A frozen game, from which any number of simulations can be made. Any thread may use it.
typedef struct ss_definition ss_definition;

// A list of differences.
typedef struct ss_differences ss_differences;

// The shapes that a debug drawing made for one player on one tick. It owns its data.
typedef struct ss_drawing ss_drawing;

// What one viewer sees after a tick. It never changes, so any thread can read it at any time. The
// pointers that it gives live as long as it does.
typedef struct ss_frame ss_frame;

// Extra data for one frame, while its module fills it.
typedef struct ss_frame_buffer ss_frame_buffer;

// Collects hulls, compounds, meshes and height fields, to put them in a set-up.
typedef struct ss_level ss_level;

// What a migration knows of the snapshot's game. It is valid during the callback, on that thread.
typedef struct ss_migration ss_migration;

// Defined in `samestep/physics.h`.
typedef struct ss_physics_compound_part ss_physics_compound_part;

// Defined in `samestep/physics.h`.
typedef struct ss_physics_hit ss_physics_hit;

// Defined in `samestep/physics.h`.
typedef struct ss_physics_mass_properties ss_physics_mass_properties;

// Defined in `samestep/physics.h`.
typedef struct ss_physics_overlap ss_physics_overlap;

// Defined in `samestep/physics.h`.
typedef struct ss_physics_placement ss_physics_placement;

// Defined in `samestep/physics.h`.
typedef struct ss_physics_ray ss_physics_ray;

// Defined in `samestep/physics.h`.
typedef struct ss_physics_shape ss_physics_shape;

// Defined in `samestep/physics.h`.
typedef struct ss_physics_shape_cast ss_physics_shape_cast;

// A scenario checked against one game. It serves any number of simulations, restored ones too.
typedef struct ss_plan ss_plan;

// The match that a scenario is building while its keys are read. It is valid during the callback,
// on that thread.
typedef struct ss_plan_draft ss_plan_draft;

// Writes a replay as the match goes, so that a crash loses no tick. One thread at a time may use it.
typedef struct ss_recorder ss_recorder;

// Carries one client to one match on a relay, over QUIC. It starts no thread, and one thread at a
// time may use it. Its functions are only in a library that was built with the `quic` feature.
//
// Each frame, receive, step the client and give it input, then send. If the connection is lost once
// the client has joined, the client reports `SS_MATCH_INTERRUPTED` and the link connects again by
// itself. Whatever else goes wrong arrives as the client's `SS_MATCH_CLOSED`.
typedef struct ss_relay_link ss_relay_link;

// A recorded match. It keeps no position of its own, and any thread may use it.
typedef struct ss_replay ss_replay;

// A snapshot that describes itself, for files and for peers. Any thread may use it.
typedef struct ss_saved_snapshot ss_saved_snapshot;

// A scenario file. A mistake in it gives `SS_INVALID_CONFIG`, and a message that begins
// `file:line:column:`.
typedef struct ss_scenario ss_scenario;

// A match's seed, seats and parts. `ss_sim_new` checks it against the game.
typedef struct ss_setup ss_setup;

// One match. Several threads may read it, or one may change it. A call that breaks this rule gets
// `SS_BUSY`.
typedef struct ss_sim ss_sim;

// A match at the end of one tick, in memory.
typedef struct ss_snapshot ss_snapshot;

// The context of a serial system or a handler, valid until that returns. Use `ss_tick_view` to
// read the world.
//
// Pointers to components, singletons and generators stay valid for that long too, whatever is
// spawned, added, removed or destroyed.
typedef struct ss_tick ss_tick;

// A list of types with their fields. Any thread may use it, and whatever it returns stays valid
// while it lives.
typedef struct ss_types ss_types;

// The user data that a callback is called with. Pass null for none.
//
// Callbacks may run on any thread. They must not throw or jump out, and must not keep state here.
typedef struct ss_user {
    // The callback's first argument.
    void *data;
    // If not null, called once with `data` when the library is done with it, even if the call that
    // took it fails.
    void (*release)(void *data);
} ss_user;

// Reads a world, or only what one player sees of it. Copy it freely; do not touch its fields.
//
// A simulation's view is valid as long as the simulation, and the pointers that it gives until the
// next step or restore. Any other view, and its pointers, are valid until the callback returns.
// Functions that return no status give zero where there is no answer.
typedef struct ss_view {
    const void *source;
    uint8_t kind;
    uint8_t is_limited;
    uint8_t player;
} ss_view;

// One member of a struct. `SS_FIELD` makes one.
typedef struct ss_field {
    // Its name in files and reports.
    const char *name;
    // `i8` to `u64`, `bool`, `fixed`, `vector2`, `vector`, `quaternion`, `transform`, `random`,
    // `handle` (an entity), `content(TABLE)` (the `ss_key` of a row's name),
    // `enum u8(a=0, b=1)`, an array `[fixed; 4]` or a struct `{a: i32, b: bool}`.
    const char *type;
    // From `offsetof`.
    size_t offset;
} ss_field;

// A struct under a stable ID. `SS_TYPE` makes one. The library keeps no pointer to it.
typedef struct ss_type {
    // The stable ID.
    const char *id;
    // Usually `SS_KEY_WITH_FIELDS`, which `SS_TYPE` sets. `ss_key(id)` is faster, but then each
    // use checks only the size. Zero checks only the size too, and computes the key on every use.
    uint64_t key;
    // From `sizeof`; zero for a tag. Every use checks it.
    size_t size;
    // Every member, in order. Only the builder reads them, unless `key` says otherwise.
    const struct ss_field *fields;
    // How many there are.
    size_t field_count;
    // The value that a singleton or a row of content starts from; null for all zeroes.
    const void *initial;
} ss_type;

// A handle to an entity. All zeroes is null. One that outlives its entity reads as absent.
typedef struct ss_entity {
    // Loops visit entities in the order of this index.
    uint32_t index;
    // How many entities have had this index.
    uint32_t generation;
} ss_entity;

// One thing that a parallel system touches.
typedef struct ss_term {
    // Reading or writing a type that has its fields declares it as a component.
    const struct ss_type *type;
    // An `SS_ACCESS_` constant.
    uint32_t access;
} ss_term;

// A system's ID and its place in the running order. Systems are ordered by phase, then by
// `before`, `after` and `is_last`, then by ID. Start from `ss_system_options_default`.
typedef struct ss_system_options {
    // The size of this struct.
    size_t size;
    // The stable ID.
    const char *id;
    // The IDs of systems that must run before it.
    const char *const *after;
    // The number of IDs in `after`.
    size_t after_count;
    // The IDs of systems that must run after it.
    const char *const *before;
    // The number of IDs in `before`.
    size_t before_count;
    // What a parallel system touches.
    const struct ss_term *terms;
    // The number of terms.
    size_t term_count;
    // An `SS_PHASE_` constant.
    uint32_t phase;
    // Must be zero.
    uint32_t reserved;
    // Whether it runs after the other systems of its phase, except those that are also last or
    // must run after it.
    bool is_last;
} ss_system_options;

// A setting's declaration. Start from `ss_setting_options_default`.
typedef struct ss_setting_options {
    // The size of this struct.
    size_t size;
    // The stable ID.
    const char *id;
    // What it does; may be null.
    const char *description;
    // The default of a text setting.
    const char *initial_text;
    // The default of any other kind of setting.
    int64_t initial;
    // The least value allowed.
    int64_t low;
    // The greatest value allowed.
    int64_t high;
    // An `SS_SETTING_` constant.
    uint32_t kind;
    // Not zero for a setting that stays out of the fingerprint, and that systems cannot read.
    uint32_t local;
} ss_setting_options;

// A seat that a client asks for, or has been given.
typedef struct ss_seat_claim {
    // The seat's player; 0 asks for the lowest free seat.
    uint8_t player;
    // Whether `token` is set.
    bool has_token;
    // The secret that reclaims the seat. Keep it where it survives a crash.
    uint8_t token[16];
} ss_seat_claim;

// A seat's faction in place of the host's, and its team if the host has left that open.
typedef struct ss_seat_choice {
    // A value of the game's seat type. If it is not valid, the host's value stays.
    const void *data;
    // Its size; zero in a game without a seat type.
    size_t size;
    // Zero is no team.
    uint8_t team;
} ss_seat_choice;

// How a client joins and plays. Start from `ss_client_options_default`. Whatever it points to is
// copied by `ss_client_new`.
typedef struct ss_client_options {
    // The size of this struct.
    size_t size;
    // The seats to take: any one by default.
    const struct ss_seat_claim *seats;
    // Zero for a spectator.
    size_t seat_count;
    // Null, or one for each of `seats`. They apply as the client joins, so they work even if the
    // match then starts at once.
    const struct ss_seat_choice *choices;
    // The password to join with. The host's password becomes the match's.
    const char *password;
    // The match to offer if this client arrives first. With neither this nor `snapshot`, a client
    // that arrives first is refused.
    const struct ss_setup *setup;
    // A saved match to offer in place of `setup`.
    const struct ss_saved_snapshot *snapshot;
    // An `SS_PACING_` constant, for the match that it offers.
    uint8_t pacing;
    // Whether that match starts once every seat is taken, or only when the host says so.
    bool starts_when_full;
    // Whether that match heals a client that is shown to be wrong, or disconnects it.
    bool heals;
    // How many ticks frames may run ahead of the confirmed world; 0 is no prediction. Frames never
    // run past the tick that new input is for. So the delay that a player feels is
    // `input_delay_ticks` minus this, or none if this is larger.
    uint32_t prediction_ticks;
    // How many states are kept while their hashes await a verdict.
    size_t kept_states;
    // The largest packet to send.
    size_t packet_bytes;
    // How long the authority may be silent.
    uint64_t timeout_us;
    // The most memory that kept states take. Four are kept in any case.
    size_t kept_bytes;
    // How often each player of the match that it offers may pause while others are playing.
    uint32_t pauses;
    // How far that match keeps spectators behind.
    uint32_t spectator_delay_ticks;
    // Whether that match lets clients without a seat watch.
    bool allows_spectators;
    // Whether this client's hashes decide desyncs. It needs `SS_RIGHT_REFEREE`, and usually has
    // no seat.
    bool is_referee;
    // The time in which smoothed poses cover half of a correction, up to 10,000. With 0 they jump.
    uint16_t correction_half_life_ms;
    // Zero. Later versions may use it.
    uint8_t reserved[4];
} ss_client_options;

// How an authority treats its connections. Start from `ss_authority_options_default`.
typedef struct ss_authority_options {
    // The size of this struct.
    size_t size;
    // The largest packet to send.
    size_t packet_bytes;
    // How long a client may be silent, not read, or take to say hello.
    uint64_t timeout_us;
    // Whether it runs on a dedicated server. Otherwise it is assumed to run in the first host's
    // process, and if it is lost, its successor does not wait long for that player.
    bool is_dedicated;
    // Zero. Later versions may use it.
    uint8_t reserved[7];
} ss_authority_options;

// One simulated client's network and machine. No time may be over 10 seconds.
typedef struct ss_conditions {
    // The least time to the authority and back.
    uint64_t round_trip_us;
    // The most that is added each way.
    uint64_t jitter_us;
    // The time between its frames.
    uint64_t frame_us;
    // An unreliable packet that is lost is gone; a reliable one comes a round trip later.
    uint32_t loss_percent;
    // Unreliable packets that arrive twice.
    uint32_t duplicate_percent;
    // Unreliable packets that are held back until later ones have passed.
    uint32_t reorder_percent;
} ss_conditions;

// What `ss_sync_check` plays. Start from `ss_sync_options_default`, and set `setup` or `plan`.
typedef struct ss_sync_options {
    // The size of this struct.
    size_t size;
    // The match; by default that of `plan`.
    const struct ss_setup *setup;
    // A scenario whose orders, commands, inputs and bots are played, or null.
    const struct ss_plan *plan;
    // The name of each seat's bot, player 1's first; null for a seat without one.
    const char *const *bots;
    // The number of entries in `bots`.
    size_t bot_count;
    // Seats are dealt out among them, and any client that is left without one watches.
    const struct ss_conditions *clients;
    // Zero gives three, with round trips of 20, 120 and 300 ms and up to 20% loss.
    size_t client_count;
    // The seed of the network's faults.
    uint64_t seed;
    // How many ticks must be agreed.
    uint32_t ticks;
    // How far each client predicts.
    uint32_t prediction_ticks;
    // An `SS_PACING_` constant.
    uint8_t pacing;
    // Must be zero.
    uint8_t reserved[7];
} ss_sync_options;

// Another relay on which a match can go on.
typedef struct ss_spare_relay {
    // `HOST:PORT`.
    const char *address;
    // As in `ss_relay_link_options`. If null, it is trusted as the first relay is.
    const char *certificate;
} ss_spare_relay;

// The relay that a link connects to, and the certificates that it trusts. Start from
// `ss_relay_link_options_default`.
typedef struct ss_relay_link_options {
    // The size of this struct.
    size_t size;
    // `HOST:PORT`.
    const char *address;
    // 1 to 64 bytes. Clients that give the same name meet in one match.
    const char *match_name;
    // The SHA-256, in hexadecimal, of the only certificate to accept. If null, the certificate
    // must be signed by an authority.
    const char *certificate;
    // The name that a signed certificate must bear; if null, the host in `address`.
    const char *server_name;
    // Your own certificate authorities as PEM text; if null, the public ones.
    const char *authorities;
    // The ticket from the game's matchmaker, or null.
    const char *ticket;
    // Give every client of a match the same list, in the same order.
    const struct ss_spare_relay *spares;
    // How many there are.
    size_t spare_count;
    // How long it keeps trying to rejoin after it last heard from a relay. Zero means five of the
    // client's timeouts.
    uint64_t retry_us;
} ss_relay_link_options;

// A read-only array that the library owns.
typedef struct ss_span {
    // The first element.
    const void *data;
    // How many elements, not bytes.
    size_t count;
} ss_span;

// One line of a manifest. Each part is UTF-8 without a terminating zero, and lives as long as the
// definition.
typedef struct ss_manifest_entry {
    // `module`, `setting`, `content`, `component`, `system` and so on.
    struct ss_span kind;
    // The stable ID. For content it is the table's, a dot, and the row's name.
    struct ss_span id;
    // The path of a scalar in a row of content; otherwise empty.
    struct ss_span field;
    // The revision, value, field list or place in the order.
    struct ss_span value;
} ss_manifest_entry;

// The value of a setting.
typedef struct ss_setting_value {
    // A 32.32 number, a whole number, or 0 or 1.
    int64_t number;
    // The bytes of a text setting, without a terminating zero.
    struct ss_span text;
    // An `SS_SETTING_` constant, which says how to read the value.
    uint32_t kind;
} ss_setting_value;

// The BLAKE3 hash of a manifest.
typedef struct ss_fingerprint {
    // Equal on two machines exactly when their manifests are.
    uint8_t bytes[32];
} ss_fingerprint;

// One thing that two sides disagree on. Its strings live as long as the list that it came from.
typedef struct ss_difference {
    // `module`, `setting`, `content`, `component`, `system`, `profile` and so on.
    const char *kind;
    // The stable ID, down to the field.
    const char *id;
    // What the host has; null if it is missing there.
    const char *a;
    // What the joining side has; null if it is missing there.
    const char *b;
    // A line for the joining player: `units.rifle.speed: host 4, you 4.5`.
    const char *text;
} ss_difference;

// A point or direction in space.
typedef struct ss_vector {
    // Forward, in metres.
    int64_t x;
    // Right.
    int64_t y;
    // Up.
    int64_t z;
} ss_vector;

// A rotation, with Unreal's conventions.
typedef struct ss_quaternion {
    // The axis's X times the sine of half the angle.
    int64_t x;
    // Likewise Y.
    int64_t y;
    // Likewise Z.
    int64_t z;
    // The cosine of half the angle.
    int64_t w;
} ss_quaternion;

// An outline or a label. Skip any of a kind that you do not know.
typedef struct ss_drawn_shape {
    // An `SS_DRAWN_` constant, which says which other fields are used.
    uint32_t kind;
    // `0xRRGGBB`.
    uint32_t color;
    // A line's start, a shape's centre or a label's position.
    struct ss_vector position;
    // A line's end.
    struct ss_vector end;
    // Half of each side of a box.
    struct ss_vector half_size;
    // A box's rotation.
    struct ss_quaternion rotation;
    // The radius of a circle or a sphere.
    int64_t radius;
    // A label's one line of plain text, and otherwise empty. It lives as long as its drawing.
    const char *text;
} ss_drawn_shape;

// Scales, then rotates, then moves.
typedef struct ss_transform {
    // In metres.
    struct ss_vector position;
    // Of length 1.
    struct ss_quaternion rotation;
    // Along each local axis.
    struct ss_vector scale;
} ss_transform;

// An entity's transform on this tick and on the one before.
typedef struct ss_pose {
    // A tick ago; the same as `current` if it has teleported.
    struct ss_transform previous;
    // The transform on this tick.
    struct ss_transform current;
    // Whose pose it is.
    struct ss_entity entity;
    // Its owner.
    uint8_t owner;
    // Whether it jumped here or is new to this viewer, so that trails and blends should restart.
    bool teleported;
} ss_pose;

// A transform for a renderer, in metres.
typedef struct ss_float_transform {
    // X, Y, Z.
    float position[3];
    // X, Y, Z, W.
    float rotation[4];
    // X, Y, Z.
    float scale[3];
} ss_float_transform;

// A point or direction in the plane of the map. Scalars are 32.32: the value times 2^32.
typedef struct ss_vector2 {
    // Forward, in metres.
    int64_t x;
    // Right.
    int64_t y;
} ss_vector2;

// Every shown value of one component.
typedef struct ss_column {
    // In ascending order.
    const struct ss_entity *entities;
    // One for each entity.
    const void *values;
    // The number of entities.
    size_t count;
} ss_column;

// What a list, a singleton or an event belongs to. Make one with `ss_subject_world`,
// `ss_subject_player` or `ss_subject_entity`.
typedef struct ss_subject {
    // Null unless the subject is an entity.
    struct ss_entity entity;
    // An `SS_SUBJECT_` constant.
    uint8_t kind;
    // Zero unless the subject is a player.
    uint8_t player;
} ss_subject;

// An event in a frame.
typedef struct ss_event {
    // The key of its type.
    uint64_t type;
    // Identifies this event. It stays the same from prediction to confirmation or cancellation,
    // even if the payload changes.
    uint64_t key;
    // A value of its type.
    const void *payload;
    // The payload's size.
    size_t size;
    // What it is about.
    struct ss_subject subject;
    // When it happened.
    uint32_t tick;
    // Who owned the subject.
    uint8_t owner;
    // An `SS_EVENT_` constant.
    uint8_t status;
} ss_event;

// Extra data that a module has added to a frame, such as a fog texture.
typedef struct ss_buffer {
    // Row after row.
    struct ss_span bytes;
    // In texels, if it is a picture.
    uint32_t width;
    // In texels, if it is a picture.
    uint32_t height;
} ss_buffer;

// A checked command, as its handler sees it.
typedef struct ss_command {
    // A value of the command's type.
    const void *payload;
    // The acting entities: alive, owned by the issuer, distinct and in ascending order.
    const struct ss_entity *entities;
    // The number of entities.
    size_t entity_count;
    // The game's own code for the `ss_rejected` event, if the handler rejects it.
    int64_t code;
    // Its number among the issuer's commands.
    uint32_t sequence;
    // Who issued it.
    uint8_t player;
    // The handler sets this to reject it. Nothing that the handler has changed is undone.
    bool rejected;
} ss_command;

// A message from a parallel system or a timer, as its handler sees it.
typedef struct ss_message {
    // A value of the message's type.
    const void *payload;
    // The entity that sent it; null for a timer.
    struct ss_entity sender;
    // The live entity that it is for, or null if it was addressed to none.
    struct ss_entity target;
} ss_message;

// One piece of parallel work.
typedef void (*ss_job)(void *context, size_t number);

// An engine's job system.
typedef void (*ss_run_jobs)(void *user, size_t count, ss_job job, void *context);

// A change to a list: `remove_count` elements from `index` on are replaced by `elements`. An index
// or a count past the list's end means its end. All zeroes changes nothing.
typedef struct ss_splice {
    // The index of the first element to replace.
    size_t index;
    // How many elements to remove.
    size_t remove_count;
    // The elements to insert.
    const void *elements;
    // How many elements to insert.
    size_t element_count;
} ss_splice;

// A list's elements, which may be changed in place. They move when its length changes.
typedef struct ss_list {
    // The first element.
    void *data;
    // The number of elements.
    size_t count;
} ss_list;

// Bytes for the transport to send whole and unaltered.
typedef struct ss_packet {
    // Valid until the next packet is polled.
    struct ss_span bytes;
    // The connection that an authority sends it to; zero in a client's packets.
    uint64_t connection;
    // An `SS_CHANNEL_` constant.
    uint8_t channel;
} ss_packet;

// What happened to a client or at an authority. Fields that its kind does not name are zero or
// empty. Its pointers are valid until the next event is polled.
typedef struct ss_match_event {
    // An `SS_MATCH_` constant. Skip any that you do not know.
    uint32_t kind;
    // The tick that the event is about.
    uint32_t tick;
    // Which of an authority's connections.
    uint64_t connection;
    // One `uint8_t` for each player.
    struct ss_span players;
    // The reason in words. Never null.
    const char *message;
    // An `SS_REASON_` constant.
    uint32_t reason;
    // The game speed.
    uint32_t speed_percent;
    // A later client can claim the seat with this.
    struct ss_seat_claim seat;
    // Whether the match is paused.
    bool is_paused;
    // Whether the desync is unresolved: there is no evidence, and nobody's state is replaced.
    bool was_tie;
    // The number of spectators.
    uint64_t spectators;
    // An `SS_EVIDENCE_` constant.
    uint32_t evidence;
    // Zero. Later versions may use it.
    uint32_t reserved[5];
} ss_match_event;

// How a client is doing.
typedef struct ss_client_status {
    // To the authority and back, smoothed.
    uint64_t round_trip_us;
    // How many ticks after the confirmed one new input is for.
    uint32_t input_delay_ticks;
    // Ticks that have arrived and not yet run.
    uint32_t ticks_behind;
    // The last tick whose hash has been compared, if `has_agreed_tick`. It is the agreed one,
    // unless `is_unresolved`.
    uint32_t agreed_tick;
    // How many ticks were due before their input had arrived.
    uint32_t stalls;
    // How often the predicted world has been corrected.
    uint32_t rollbacks;
    // Whether any hash has been agreed yet.
    bool has_agreed_tick;
    // Whether it may start the match, set the speed, drop players and take over seats.
    bool is_host;
    // Whether the connection is open, or its transport is making a new one.
    bool is_connected;
    // How many spectators watch.
    uint32_t spectators;
    // How often it may still pause while others are playing.
    uint32_t pauses_left;
    // The tick since which the players' worlds differ, if `is_unresolved`.
    uint32_t unresolved_tick;
    // Whether the players' worlds differ, with no evidence of whose is right.
    bool is_unresolved;
    // Whether it is receiving ticks. This is false in a lobby, and from a lost connection until
    // play resumes.
    bool is_playing;
    // Whether a referee decides desyncs.
    bool has_referee;
    // The first of `ss_client_successor`'s players; 0 if there is none.
    uint8_t successor;
    // Zero. Later versions may use it.
    uint64_t reserved[6];
} ss_client_status;

// One seat of a match.
typedef struct ss_seat {
    // The bytes of its value of the game's seat type, until the next call that changes the client.
    struct ss_span data;
    // Zero is no team.
    uint8_t team;
    // Whether anyone holds it.
    bool is_taken;
    // Whether this client holds it.
    bool is_own;
} ss_seat;

// What `ss_sync_check` found.
typedef struct ss_sync_report {
    // Whether every client agreed on every tick.
    bool ok;
    // Whether hashes differed. If not, and it is not `ok`, the text says what stopped it.
    bool has_diverged;
    // The first tick whose hashes differed, if `has_diverged`.
    uint32_t diverged_at;
    // How many ticks all agreed on.
    uint32_t ticks;
    // How many clients played.
    uint32_t client_count;
    // For each client, how many ticks were due before their input had arrived.
    uint32_t stalls[SS_SYNC_MAX_CLIENTS];
    // Zero. Later versions may use it.
    uint64_t reserved[8];
} ss_sync_report;

// The straight line between two points on the map, both included.
typedef struct ss_segment {
    // One end.
    struct ss_vector2 start;
    // The other.
    struct ss_vector2 end;
} ss_segment;

// A rotation as Unreal's three angles, but in radians.
typedef struct ss_pitch_yaw_roll {
    // Positive lifts the nose.
    int64_t pitch;
    // Positive turns right.
    int64_t yaw;
    // Positive lowers the right side.
    int64_t roll;
} ss_pitch_yaw_roll;

// A PCG32 generator. Given a null one, the `ss_random_` functions return zero.
typedef struct ss_random {
    // Advanced by each draw.
    uint64_t state;
    // Selects the stream.
    uint64_t increment;
    // How many draws have been consumed.
    uint64_t draws;
} ss_random;

// Something that a visibility filter is asked about.
typedef struct ss_sighting {
    // Where it is.
    struct ss_vector position;
    // The entity. If the filter is asked about an event, it may already be destroyed.
    struct ss_entity entity;
    // Its owner.
    uint8_t owner;
} ss_sighting;

// A profiler's callback. It gets an `SS_STAGE_` constant, and the ID of the stage's system,
// command or message. An ID always has the same address, which is valid until the profiler is
// replaced or freed.
typedef void (*ss_scope)(void *user, uint32_t stage, const char *id);

// Stores the next bytes of a replay, or returns false.
typedef bool (*ss_append)(void *user, const void *bytes, size_t size);

// One value of an enum.
typedef struct ss_variant {
    // Its name in files and reports.
    const char *name;
    // Its number.
    int64_t value;
} ss_variant;

// One number, bool, enum or reference inside a type, however deeply it is nested.
typedef struct ss_scalar {
    // Its path, such as `weapon.range` or `slots[2]`.
    const char *path;
    // Bytes from the start of the outermost type.
    size_t offset;
    // 1, 2, 4 or 8.
    size_t size;
    // The ID of the table that content refers to; otherwise null.
    const char *table;
    // An enum's values.
    const struct ss_variant *variants;
    // The number of values; zero unless it is an enum.
    size_t variant_count;
    // An `SS_SCALAR_` constant.
    uint32_t kind;
} ss_scalar;

// A type as its game has declared it.
typedef struct ss_type_info {
    // The stable ID.
    const char *id;
    // `component`, `list`, `singleton`, `player-singleton`, `command`, `event`, `message`,
    // `setup-part`, `seat`, `input` or `table`.
    const char *kind;
    // The type to pass to any call that reads, writes or sends a value.
    const struct ss_type *type;
    // The size of one value; zero for a tag. An alignment of eight bytes suits any value.
    size_t size;
    // The default value.
    const void *initial;
    // Its members, in order.
    const struct ss_field *fields;
    // The number of fields.
    size_t field_count;
    // Its fields with nested structs and arrays flattened, by ascending offset.
    const struct ss_scalar *scalars;
    // The number of scalars.
    size_t scalar_count;
} ss_type_info;

// An enemy that a weapon could pick.
typedef struct ss_target_candidate {
    // The unit that has the weapon.
    struct ss_entity shooter;
    // The enemy, which the shooter's player sees.
    struct ss_entity target;
    // Which of the shooter's weapons; 0 for the first.
    uint32_t weapon;
    // The priority from the target's hitbox, or the one that an earlier hook set. A higher one is
    // picked first.
    int32_t priority;
} ss_target_candidate;

// The size of a map, in cells of one metre.
typedef struct ss_map_size {
    // The number of columns.
    uint32_t width;
    // The number of rows.
    uint32_t height;
} ss_map_size;

// One value of a scenario, valid during the callback, on that thread. Copy it freely; do not touch
// its fields.
//
// A call that finds a mistake in the file gives `SS_INVALID_CONFIG`. Once the callback returns,
// the scenario is refused with the first such mistake, at its line and column.
typedef struct ss_node {
    const void *node;
    const void *first_fault;
} ss_node;

// One script of a match.
typedef struct ss_script {
    // The name under which its storage is kept.
    const char *name;
    // A WebAssembly module, which may be untrusted.
    const void *bytes;
    // The module's size in bytes.
    size_t size;
} ss_script;

// An entity that a spatial query found. Such queries need `ss_builder_spatial_index`.
typedef struct ss_neighbor {
    // Which one.
    struct ss_entity entity;
    // Where it stood when the tick began, or where it was put if it is newer than that.
    struct ss_vector2 position;
} ss_neighbor;

// Consecutive rows of a batch, all of which the system runs for.
typedef struct ss_run {
    // The first row.
    uint32_t begin;
    // The row after the last.
    uint32_t end;
} ss_run;

// Some of a parallel system's entities, valid until it returns. Go through the runs in order, and
// touch no other row. Where one batch ends and the next begins must not change a result.
typedef struct ss_batch {
    // An array for each term that reads or writes, in the order of the terms.
    void *const *columns;
    // The rows to run for.
    const struct ss_run *runs;
    // How many runs.
    size_t run_count;
    // Each row's generation.
    const uint32_t *generations;
    // Each row's owner.
    const uint8_t *owners;
    // Reads what the system declared, and singletons, settings, content and events.
    struct ss_view view;
    // Seconds in a tick.
    int64_t dt;
    // The entity index of row 0.
    uint32_t first_index;
    // The tick that is running.
    uint32_t tick;
    void *context;
} ss_batch;

// One row of a batch: the entity that a parallel system is running for.
//
// Messages, events, spawns, additions and removals take effect after the system, in the order of
// the entities that asked for them.
typedef struct ss_step {
    // The batch.
    const struct ss_batch *batch;
    // A row in one of its runs, and no lower than the last one used.
    uint32_t row;
} ss_step;

// A component for a new entity.
typedef struct ss_component {
    // Its type.
    const struct ss_type *type;
    // Its value.
    const void *value;
} ss_component;

// How a rollback changed an entity's transform on the newest tick that had been predicted.
typedef struct ss_correction {
    // The new position minus the old one.
    struct ss_vector movement;
    // The new rotation is this times the old one.
    struct ss_quaternion turn;
    // The entity that was corrected.
    struct ss_entity entity;
} ss_correction;

// The held input of a game that declares none of its own. Its ID is `sim.input`.
typedef struct ss_default_input {
    // For the game to interpret.
    uint32_t bits;
} ss_default_input;

// The event for a command that was not applied, shown to its issuer. Its ID is `sim.rejected`.
typedef struct ss_rejected {
    // The key of the command's type.
    uint64_t command;
    // The number that the command was given when it was submitted.
    uint32_t sequence;
    // An `SS_REJECT_` constant.
    uint32_t reason;
    // The game's own code, if the handler rejected it.
    int64_t code;
} ss_rejected;

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

// Registers a bot under a name that scenarios, `ss_sim_play_bot` and `ss_client_set_bot` can use.
// A bot is not part of the fingerprint, and need not be deterministic.
//
// `create` makes the state of one seat's bot, with its own `release`. `think` gets that state's
// `data`, and may change it. Without `create`, `think` gets the `data` of `user`. The view shows
// what `player` sees, and `ss_view_fail` on it fails the bot.
ss_status ss_builder_bot(struct ss_builder *builder,
                         const char *name,
                         struct ss_user (*create)(void *user),
                         void (*think)(void *memory,
                                       struct ss_bot_turn *turn,
                                       struct ss_view view,
                                       uint8_t player),
                         const struct ss_user *user);

// What the bot's player sees, with the events since this bot's last frame. Free it when done.
ss_status ss_bot_turn_take_frame(struct ss_bot_turn *turn, struct ss_frame **frame);

// Submits a command for the bot's seat.
ss_status ss_bot_turn_submit(struct ss_bot_turn *turn,
                             const struct ss_type *type,
                             const void *payload,
                             const struct ss_entity *entities,
                             size_t entity_count);

// Sets the held input of the bot's seat.
ss_status ss_bot_turn_hold(struct ss_bot_turn *turn, const struct ss_type *type, const void *input);

// Runs the bot called `name` once for a seat, and submits its input for the next step. The first
// call creates the bot, and so does the first after a restore. If the bot fails, so does that
// step.
ss_status ss_sim_play_bot(struct ss_sim *sim, uint8_t player, const char *name);

// Starts a game. Pass `SS_ABI_VERSION`: a header newer than the library is refused.
ss_status ss_builder_new(uint32_t abi_version, struct ss_builder **builder);

// Frees a builder. Every `_free` function ignores null.
void ss_builder_free(struct ss_builder *builder);

// Validates the game and returns its immutable definition. Whether or not that works, the builder
// is empty afterwards.
ss_status ss_builder_freeze(struct ss_builder *builder, struct ss_definition **definition);

// Takes the settings and content that a manifest lists, in place of the game's own, so that a
// snapshot or a replay plays as it was made.
ss_status ss_builder_adopt(struct ss_builder *builder, const void *manifest, size_t size);

// Declares a module. Raise `revision` whenever a change to its code changes its results.
ss_status ss_builder_module(struct ss_builder *builder, const char *id, uint32_t revision);

// Adds a digest of a module's source, or of any text that stands for it, to the fingerprint.
// A byte-order mark and the style of line ends do not count.
ss_status ss_builder_source(struct ss_builder *builder,
                            const char *module,
                            const char *source,
                            size_t size);

// Opts out of lockstep: the game's manifest will be refused at any join.
ss_status ss_builder_local_profile(struct ss_builder *builder);

// Declares a type in an `SS_ROLE_`. State and events also take an `SS_AUDIENCE_`.
ss_status ss_builder_declare(struct ss_builder *builder,
                             const struct ss_type *type,
                             uint32_t role,
                             uint32_t audience);

// Shows a component, list or singleton that is already declared, perhaps by another module.
ss_status ss_builder_present(struct ss_builder *builder, const char *id, uint32_t audience);

// Declares a stream of random numbers. Drawing from it does not affect other streams.
ss_status ss_builder_random_stream(struct ss_builder *builder, const char *id);

// Keeps the index that spatial queries need, rebuilt once a tick.
ss_status ss_builder_spatial_index(struct ss_builder *builder);

// Gives each world a cache of derived data, which `create` makes with its own `release`. It is
// neither hashed nor saved, so no result may depend on whether it is warm or cold.
//
// Restoring a snapshot resets the cache. Set `survives_restore` to keep it, but only if it checks
// each entry against the state before using it. The definition is valid during the call, for
// reading local settings.
ss_status ss_builder_cache(struct ss_builder *builder,
                           const char *id,
                           bool survives_restore,
                           struct ss_user (*create)(void *user,
                                                    const struct ss_definition *definition),
                           const struct ss_user *user);

// The `data` of this world's cache whose ID has this key. Only serial code may change it.
ss_status ss_view_cache(struct ss_view view, uint64_t key, void **cache);

// Sets the defaults, which are a system in the update phase, without an `id` yet. Like every
// `_init` function, it takes the `size` of the struct as the caller has declared it.
ss_status ss_system_options_init(struct ss_system_options *options, size_t size);

// Sets the defaults, which are a setting without limits, and without an `id` yet.
ss_status ss_setting_options_init(struct ss_setting_options *options, size_t size);

// Sets the defaults, which take any one seat, and offer no match.
ss_status ss_client_options_init(struct ss_client_options *options, size_t size);

// Sets the defaults, which are packets of 1,100 bytes and a timeout of 10 seconds.
ss_status ss_authority_options_init(struct ss_authority_options *options, size_t size);

// Sets the defaults, which are 200 ticks between three unequal clients.
ss_status ss_sync_options_init(struct ss_sync_options *options, size_t size);

// Sets the defaults, which trust the public certificate authorities, and have no `address` or
// `match_name` yet.
ss_status ss_relay_link_options_init(struct ss_relay_link_options *options, size_t size);

// Frees a definition. Simulations that were made from it stay valid.
void ss_definition_free(struct ss_definition *definition);

// The bytes of the manifest, to send to a peer. They are UTF-8 text, and live as long as the
// definition.
ss_status ss_definition_manifest(const struct ss_definition *definition, struct ss_span *bytes);

// Line number `nth` of the manifest, from 0; `SS_ABSENT` after the last.
ss_status ss_definition_entry(const struct ss_definition *definition,
                              size_t nth,
                              struct ss_manifest_entry *entry);

// The setting, local or not, whose ID has this key.
ss_status ss_definition_setting(const struct ss_definition *definition,
                                uint64_t key,
                                struct ss_setting_value *value);

// The fingerprint of a manifest's bytes.
ss_status ss_manifest_fingerprint(const void *manifest,
                                  size_t size,
                                  struct ss_fingerprint *fingerprint);

// Lists every difference that stops the game with the manifest `joiner` from playing with `host`.
// The list is empty exactly when they are compatible. A local profile on either side counts as a
// difference.
ss_status ss_manifest_compare(const void *host,
                              size_t host_size,
                              const void *joiner,
                              size_t joiner_size,
                              struct ss_differences **differences);

// How many differences there are.
size_t ss_differences_count(const struct ss_differences *differences);

// One of the differences.
ss_status ss_differences_get(const struct ss_differences *differences,
                             size_t index,
                             struct ss_difference *difference);

// Frees a list of differences.
void ss_differences_free(struct ss_differences *differences);

// Registers a debug drawing, for the viewer, `shot`, `ss_sim_draw` and `ss_client_draw`. It runs
// only when one of those asks, and is not part of the fingerprint.
//
// The view shows what `player` sees, or everything if that is 0. `ss_view_fail` on it fails the
// drawing.
ss_status ss_builder_drawing(struct ss_builder *builder,
                             const char *id,
                             void (*draw)(void *user,
                                          struct ss_view view,
                                          uint8_t player,
                                          struct ss_canvas *canvas),
                             const struct ss_user *user);

// Draws a line from each of `count` points to the next.
ss_status ss_canvas_polyline(struct ss_canvas *canvas,
                             const struct ss_vector *points,
                             size_t count,
                             uint32_t color);

// Draws a straight line.
ss_status ss_canvas_line(struct ss_canvas *canvas,
                         struct ss_vector from,
                         struct ss_vector to,
                         uint32_t color);

// Draws a horizontal circle.
ss_status ss_canvas_circle(struct ss_canvas *canvas,
                           struct ss_vector center,
                           int64_t radius,
                           uint32_t color);

// Draws the outline of a sphere.
ss_status ss_canvas_sphere(struct ss_canvas *canvas,
                           struct ss_vector center,
                           int64_t radius,
                           uint32_t color);

// Draws the edges of a box, rotated about its centre.
ss_status ss_canvas_wire_box(struct ss_canvas *canvas,
                             struct ss_vector center,
                             struct ss_vector half_size,
                             struct ss_quaternion rotation,
                             uint32_t color);

// Draws one line of text. It is cut to 256 bytes, control characters become spaces, and what is
// not UTF-8 becomes U+FFFD.
ss_status ss_canvas_label(struct ss_canvas *canvas,
                          struct ss_vector at,
                          const char *text,
                          size_t size,
                          uint32_t color);

// The ID of one of the game's drawings, as bytes without a final zero, or `SS_ABSENT` past the
// last. They are in ascending order, and live as long as the definition.
ss_status ss_definition_drawing(const struct ss_definition *definition,
                                size_t index,
                                struct ss_span *id);

// Runs the game's drawing `id` on what `player` sees, or on everything if that is 0. If the
// drawing fails, this returns `SS_FAILED`, and the match is not affected.
ss_status ss_sim_draw(const struct ss_sim *sim,
                      const char *id,
                      uint8_t player,
                      struct ss_drawing **drawing);

// The same for a client's confirmed world, or `SS_ABSENT` until it has one.
ss_status ss_client_draw(const struct ss_client *client,
                         const char *id,
                         uint8_t player,
                         struct ss_drawing **drawing);

// Its `count` shapes, in the order in which they were drawn. They live as long as it does.
ss_status ss_drawing_shapes(const struct ss_drawing *drawing,
                            const struct ss_drawn_shape **shapes,
                            size_t *count);

// How many shapes were dropped because a drawing keeps at most 524,288.
uint64_t ss_drawing_dropped(const struct ss_drawing *drawing);

// Frees a drawing.
void ss_drawing_free(struct ss_drawing *drawing);

// Frees a frame.
void ss_frame_free(struct ss_frame *frame);

// The tick that a frame shows.
uint32_t ss_frame_tick(const struct ss_frame *frame);

// An `ss_pose` for every seen entity that has a transform, in ascending order.
ss_status ss_frame_poses(const struct ss_frame *frame, struct ss_span *poses);

// An entity's pose, among those of `ss_frame_poses`.
ss_status ss_frame_pose(const struct ss_frame *frame,
                        struct ss_entity entity,
                        const struct ss_pose **pose);

// An entity's pose as it should be drawn, with the jumps from rollbacks smoothed out.
ss_status ss_frame_smoothed_pose(const struct ss_frame *frame,
                                 struct ss_entity entity,
                                 struct ss_pose *pose);

// An `ss_correction` for each entity that a rollback has moved or turned since the last frame, in
// ascending order.
ss_status ss_frame_corrections(const struct ss_frame *frame, struct ss_span *corrections);

// Writes the transforms `fraction` of the way through the last tick, for as many of the smoothed
// poses as there is room for.
ss_status ss_frame_interpolate(const struct ss_frame *frame,
                               float fraction,
                               struct ss_float_transform *transforms,
                               size_t capacity);

// Writes the entities whose poses are now in a box, in ascending order, as many as fit. `count`
// gets the total number.
ss_status ss_frame_pick(const struct ss_frame *frame,
                        struct ss_vector2 low,
                        struct ss_vector2 high,
                        struct ss_entity *entities,
                        size_t capacity,
                        size_t *count);

// The `ss_entity` handles that, since the last frame, have appeared, have gone out of sight, and
// have been destroyed. Each output may be null.
ss_status ss_frame_changes(const struct ss_frame *frame,
                           struct ss_span *appeared,
                           struct ss_span *hidden,
                           struct ss_span *destroyed);

// An entity's presented component.
ss_status ss_frame_get(const struct ss_frame *frame,
                       struct ss_entity entity,
                       const struct ss_type *type,
                       const void **value);

// Every shown value of a presented component.
ss_status ss_frame_column(const struct ss_frame *frame,
                          const struct ss_type *type,
                          struct ss_column *value);

// A presented list; `SS_ABSENT` if it is empty or not for this viewer.
ss_status ss_frame_list(const struct ss_frame *frame,
                        struct ss_subject subject,
                        const struct ss_type *type,
                        struct ss_span *value);

// A presented singleton of the world or of a player.
ss_status ss_frame_singleton(const struct ss_frame *frame,
                             struct ss_subject subject,
                             const struct ss_type *type,
                             const void **value);

// Event number `nth` since the last frame, in the order in which they happened; `SS_ABSENT` after
// the last.
ss_status ss_frame_event(const struct ss_frame *frame, size_t nth, struct ss_event *event);

// Checks that `type` matches the event that is declared with its ID, so that payloads with its key
// can be cast to it.
ss_status ss_frame_check_event_type(const struct ss_frame *frame, const struct ss_type *type);

// How many of the newest events were lost because the viewer's queue was full.
uint64_t ss_frame_dropped_events(const struct ss_frame *frame);

// The buffer with this ID.
ss_status ss_frame_get_buffer(const struct ss_frame *frame,
                              const char *id,
                              struct ss_buffer *buffer);

// Declares a command and what it does.
ss_status ss_builder_on_command(struct ss_builder *builder,
                                const struct ss_type *type,
                                void (*handle)(void *user,
                                               struct ss_tick *tick,
                                               struct ss_command *command),
                                const struct ss_user *user);

// Declares a message, which parallel systems and timers send, and what it does.
ss_status ss_builder_on_message(struct ss_builder *builder,
                                const struct ss_type *type,
                                void (*handle)(void *user,
                                               struct ss_tick *tick,
                                               const struct ss_message *message),
                                const struct ss_user *user);

// Runs parallel systems on at most 256 threads, the caller's included; 0 is one for each core.
ss_status ss_sim_set_threads(struct ss_sim *sim, size_t threads);

// `ss_sim_set_threads` for every world that a client has or creates later.
ss_status ss_client_set_threads(struct ss_client *client, size_t threads);

// Forces how many entity indices each parallel job covers, so that a test can vary the splits and
// make a small world run in parallel. Zero lets the library choose.
ss_status ss_sim_set_job_size(struct ss_sim *sim, size_t indices);

// Runs parallel systems on the engine's job system, which can run `workers` jobs at once.
//
// `run` must call `job(context, number)` once for each number below `count`, on any threads and in
// any order, and return when all those calls have.
ss_status ss_sim_set_jobs(struct ss_sim *sim,
                          size_t workers,
                          ss_run_jobs run,
                          const struct ss_user *user);

// `ss_sim_set_jobs` for every world that a client has or creates later.
ss_status ss_client_set_jobs(struct ss_client *client,
                             size_t workers,
                             ss_run_jobs run,
                             const struct ss_user *user);

// The message of the last failed call on this thread. It is never null, and is valid until this
// thread calls this function again. A cause of over 4,096 bytes is truncated, and ends in `...`.
const char *ss_last_error(void);

// Edits the list of an entity, a player or the world. `list`, which may be null, gets the result.
ss_status ss_tick_edit_list(struct ss_tick *tick,
                            struct ss_subject subject,
                            const struct ss_type *type,
                            struct ss_splice splice,
                            struct ss_list *list);

// Seat tokens are derived from the 32 bytes of `secret`, so fill it from the operating system's
// generator.
ss_status ss_authority_new(const uint8_t *secret,
                           size_t secret_size,
                           const struct ss_authority_options *options,
                           struct ss_authority **authority);

// Frees an authority.
void ss_authority_free(struct ss_authority *authority);

// Registers a connection that the transport has accepted. A connection's number is never zero, and
// never reused.
ss_status ss_authority_connect(struct ss_authority *authority,
                               uint64_t now_us,
                               uint64_t *connection);

// Sets what a connection may do. Call it straight after `ss_authority_connect`. `rights` is a mask
// of `SS_RIGHT_` bits. The connection may take only the `seat_count` seats in `seats`, or any seat
// if that is null.
ss_status ss_authority_set_rights(struct ss_authority *authority,
                                  uint64_t connection,
                                  uint32_t rights,
                                  const uint8_t *seats,
                                  size_t seat_count);

// Reports that the transport has lost a connection.
ss_status ss_authority_disconnect(struct ss_authority *authority, uint64_t connection);

// Handles a packet, which may be untrusted. A packet from a closed connection is ignored.
ss_status ss_authority_receive(struct ss_authority *authority,
                               uint64_t now_us,
                               uint64_t connection,
                               uint8_t channel,
                               const void *bytes,
                               size_t size);

// Admits clients, compares their hashes, closes the ticks that are due, and prepares packets.
ss_status ss_authority_update(struct ss_authority *authority, uint64_t now_us);

// When to update it if no packet arrives sooner; `SS_ABSENT` if there are no connections.
ss_status ss_authority_next_update(const struct ss_authority *authority, uint64_t *time_us);

// The next packet to send, or `SS_ABSENT`.
ss_status ss_authority_poll_packet(struct ss_authority *authority, struct ss_packet *packet);

// The next event, or `SS_ABSENT`.
ss_status ss_authority_poll_event(struct ss_authority *authority, struct ss_match_event *event);

// The last tick that it has closed.
uint32_t ss_authority_tick(const struct ss_authority *authority);

// Begins to join, over a connection that the transport has just made.
ss_status ss_client_new(uint64_t now_us,
                        const struct ss_definition *definition,
                        const struct ss_client_options *options,
                        struct ss_client **client);

// Frees a client, unless it is in use.
void ss_client_free(struct ss_client *client);

// Joins again over a new connection, to the same authority or to a new one, which then rebuilds
// the match. The client reclaims its seats, keeps its world, and resends what never arrived.
ss_status ss_client_reconnect(struct ss_client *client, uint64_t now_us);

// Leaves the match. Also call it when the transport has lost the connection.
ss_status ss_client_disconnect(struct ss_client *client);

// Takes a packet from the authority.
ss_status ss_client_receive(struct ss_client *client,
                            uint64_t now_us,
                            uint8_t channel,
                            const void *bytes,
                            size_t size);

// Runs the next tick if it is due. A client that is behind has many due at once. If game code
// fails, the connection closes with `SS_REASON_SIMULATION`.
ss_status ss_client_step(struct ss_client *client, uint64_t now_us, bool *has_stepped);

// Checks whether the authority has timed out, and prepares packets.
ss_status ss_client_update(struct ss_client *client, uint64_t now_us);

// The next packet to send, or `SS_ABSENT`.
ss_status ss_client_poll_packet(struct ss_client *client, struct ss_packet *packet);

// The next event, or `SS_ABSENT`.
ss_status ss_client_poll_event(struct ss_client *client, struct ss_match_event *event);

// Takes this peer's desync bundle: a snapshot of the tick that diverged, with notes. It is
// available once, if the last polled event was `SS_MATCH_DESYNC` and that state was kept or could
// be recomputed. Otherwise it returns `SS_ABSENT`.
ss_status ss_client_take_desync_bundle(struct ss_client *client, struct ss_saved_snapshot **saved);

// The confirmed world's hash; `SS_ABSENT` until it has one.
ss_status ss_client_hash(const struct ss_client *client, uint64_t *hash);

// Copies the confirmed world, for a file or a later match; `SS_ABSENT` until it has one.
ss_status ss_client_save(const struct ss_client *client, struct ss_saved_snapshot **saved);

// What a player sees now, with the events since that player's last frame. Pass 0 for an observer.
// With prediction it shows the predicted world. Returns `SS_ABSENT` if there is no world or no
// such player.
ss_status ss_client_take_frame(struct ss_client *client, uint8_t player, struct ss_frame **frame);

// How far to blend a frame from its previous poses to its current ones: a 32.32 number from 0 to 1.
int64_t ss_client_interpolation(const struct ss_client *client, uint64_t now_us);

// Statistics to show or log.
ss_status ss_client_get_status(const struct ss_client *client, struct ss_client_status *status);

// The player who should run the next authority if this one is lost, in a game that hosts in a
// player's process. The order is the same on every peer. `place` 0 is the best choice, and a
// `place` past the last gives player 0.
uint8_t ss_client_successor(const struct ss_client *client, size_t place);

// A player's seat. Players are numbered from 1. Past the last, it returns `SS_UNKNOWN_PLAYER`.
ss_status ss_client_seat(const struct ss_client *client, uint8_t player, struct ss_seat *seat);

// Sends the orders, commands and inputs of a client's seats that have come due, each once. Call it
// each frame. They run on their scheduled tick, or a little later if they arrive late.
ss_status ss_plan_feed(const struct ss_plan *plan, struct ss_client *client);

// `ss_client_set_bot` for each seat that the plan gives a bot.
ss_status ss_plan_set_bots(const struct ss_plan *plan, struct ss_client *client);

// Starts recording a client's confirmed world, from `SS_MATCH_LOADED` on, replacing the file.
// Returns `SS_IO` if the file holds anything but a replay.
ss_status ss_client_recorder_new(const struct ss_client *client,
                                 const char *path,
                                 struct ss_client_recorder **recorder);

// Takes the ticks that the client has run since the last call. Call it each frame.
//
// `SS_ABSENT` means that the client has skipped ticks, or has discarded ticks that the match did
// not keep. Finish this replay then, and begin another.
ss_status ss_client_recorder_record(struct ss_client_recorder *recorder,
                                    const struct ss_client *client);

// Writes the remaining ticks, marks the replay's end, and closes its file.
ss_status ss_client_recorder_finish(struct ss_client_recorder *recorder);

// Finishes the replay if that has not been done, and frees the recorder.
void ss_client_recorder_free(struct ss_client_recorder *recorder);

// Sends a command, which runs once, after all earlier ones. `sequence`, which may be null, gets
// its number.
ss_status ss_client_submit(struct ss_client *client,
                           uint8_t player,
                           const struct ss_type *type,
                           const void *payload,
                           const struct ss_entity *entities,
                           size_t entity_count,
                           uint32_t *sequence);

// The earliest tick that input given now can run on. Where ticks wait for everyone, it runs on
// exactly this one, unless it is more than a tick takes.
uint32_t ss_client_input_tick(const struct ss_client *client);

// Sets a seat's held input. Only changes are sent.
ss_status ss_client_hold(struct ss_client *client,
                         uint8_t player,
                         const struct ss_type *type,
                         const void *input);

// Lets the bot called `name` play a seat whenever this client holds it, for example after
// `ss_client_take_over`. The bot runs after each confirmed tick. Pass null to stop it.
ss_status ss_client_set_bot(struct ss_client *client, uint8_t player, const char *name);

// Chooses a seat's team and its value of the game's seat type, before the start of a match that
// is not a saved one. A team that the host's set-up gives cannot be changed.
ss_status ss_client_choose(struct ss_client *client,
                           uint8_t player,
                           uint8_t team,
                           const void *value,
                           size_t size);

// The same with the value's type, whose fields are compared with the game's seat type.
ss_status ss_client_choose_typed(struct ss_client *client,
                                 uint8_t player,
                                 uint8_t team,
                                 const struct ss_type *type,
                                 const void *value);

// As the host, starts the match. Empty seats start as dropped, and can be joined later.
ss_status ss_client_start(struct ss_client *client);

// As a player or the host, pauses or resumes the match. While others are playing, each player has
// a limited number of pauses.
ss_status ss_client_set_paused(struct ss_client *client, bool is_paused);

// As the host, admits spectators, or refuses and disconnects them.
ss_status ss_client_allow_spectators(struct ss_client *client, bool is_allowed);

// As the host, sets the game speed, from 10 to 1,600 percent.
ss_status ss_client_set_speed(struct ss_client *client, uint32_t percent);

// Surrenders a seat, after its earlier commands have run. The client can keep watching.
ss_status ss_client_surrender(struct ss_client *client, uint8_t player);

// As the host, disconnects the other clients that hold this seat, and revokes their tokens.
ss_status ss_client_drop_player(struct ss_client *client, uint8_t player);

// As the host, holds a vacant seat until its owner returns.
ss_status ss_client_take_over(struct ss_client *client, uint8_t player);

// Plays a match between clients in memory, on a seeded and faulty network, and compares every
// tick's hashes. A desync is `SS_OK` with a report that is not `ok`. `text`, which may be null,
// gets the verdict in words, with a line for each value that differs.
ss_status ss_sync_check(const struct ss_definition *definition,
                        const struct ss_sync_options *options,
                        struct ss_sync_report *report,
                        struct ss_bytes **text);

// Whether two filled circles have a point in common, exactly.
bool ss_circle_overlaps(struct ss_vector2 center,
                        int64_t radius,
                        struct ss_vector2 other_center,
                        int64_t other_radius);

// Whether a filled circle has a point in common with the box from `low` to `high`, exactly.
bool ss_circle_overlaps_box(struct ss_vector2 center,
                            int64_t radius,
                            struct ss_vector2 low,
                            struct ss_vector2 high);

// Whether a filled circle has a point in common with a segment.
bool ss_circle_overlaps_segment(struct ss_vector2 center,
                                int64_t radius,
                                struct ss_segment segment);

// The point of a filled circle that is nearest to `point`.
struct ss_vector2 ss_circle_closest_point(struct ss_vector2 center,
                                          int64_t radius,
                                          struct ss_vector2 point);

// `a + b`.
int64_t ss_fixed_add(int64_t a, int64_t b);

// `a - b`.
int64_t ss_fixed_sub(int64_t a, int64_t b);

// `a * b`, rounded to nearest, ties away from zero.
int64_t ss_fixed_mul(int64_t a, int64_t b);

// `a / b`, rounded to nearest, ties away from zero; 0 if `b` is 0.
int64_t ss_fixed_div(int64_t a, int64_t b);

// The remainder of `a / b`, with the sign of `a`; 0 if `b` is 0.
int64_t ss_fixed_rem(int64_t a, int64_t b);

// The magnitude.
int64_t ss_fixed_abs(int64_t x);

// -1, 0 or 1.
int64_t ss_fixed_sign(int64_t x);

// The lower of the two.
int64_t ss_fixed_min(int64_t a, int64_t b);

// The higher of the two.
int64_t ss_fixed_max(int64_t a, int64_t b);

// The nearest value from `low` to `high`; `high` if they are the wrong way round.
int64_t ss_fixed_clamp(int64_t x, int64_t low, int64_t high);

// Rounds down.
int64_t ss_fixed_floor(int64_t x);

// Rounds up.
int64_t ss_fixed_ceil(int64_t x);

// The nearest whole number; halves go up.
int64_t ss_fixed_round(int64_t x);

// Rounds towards zero.
int64_t ss_fixed_trunc(int64_t x);

// `x - floor(x)`.
int64_t ss_fixed_fract(int64_t x);

// `from` at `t` = 0 and `to` at `t` = 1.
int64_t ss_fixed_lerp(int64_t from, int64_t to, int64_t t);

// Moves by at most `max_step`, stopping exactly at `target`.
int64_t ss_fixed_move_towards(int64_t from, int64_t target, int64_t max_step);

// The square root, correctly rounded; 0 for a negative number.
int64_t ss_fixed_sqrt(int64_t x);

// The square root of an unsigned 64.64 number, such as a sum of exact squares: correctly rounded,
// and saturated.
int64_t ss_fixed_sqrt_wide(uint64_t whole, uint64_t fraction);

// The length of (`x`, `y`), correctly rounded.
int64_t ss_fixed_hypot(int64_t x, int64_t y);

// The sine of an angle in radians.
int64_t ss_fixed_sin(int64_t angle);

// The cosine of an angle in radians.
int64_t ss_fixed_cos(int64_t angle);

// The tangent of an angle in radians.
int64_t ss_fixed_tan(int64_t angle);

// The arcsine; `x` is clamped to -1..1.
int64_t ss_fixed_asin(int64_t x);

// The arccosine; `x` is clamped to -1..1.
int64_t ss_fixed_acos(int64_t x);

// The arctangent.
int64_t ss_fixed_atan(int64_t x);

// The angle of the point (`x`, `y`). The negative X axis gives +pi, and the origin gives 0.
int64_t ss_fixed_atan2(int64_t y, int64_t x);

// e to the power `x`.
int64_t ss_fixed_exp(int64_t x);

// The natural logarithm; 0 for zero or less.
int64_t ss_fixed_ln(int64_t x);

// `base` to the power `exponent`.
int64_t ss_fixed_pow(int64_t base, int64_t exponent);

// Converts degrees to radians.
int64_t ss_fixed_to_radians(int64_t degrees);

// Converts radians to degrees.
int64_t ss_fixed_to_degrees(int64_t radians);

// The same direction as an angle above -pi and up to pi.
int64_t ss_fixed_wrap_angle(int64_t angle);

// The shortest turn between two angles, above -pi and up to pi.
int64_t ss_fixed_angle_to(int64_t from, int64_t target);

// Turns the short way by at most `max_step`, stopping exactly at `target`, and wraps.
int64_t ss_fixed_turn_towards(int64_t from, int64_t target, int64_t max_step);

// The nearest scalar, for building commands and content. NaN gives 0.
int64_t ss_fixed_from_f64(double value);

// The nearest `double`, for presentation.
double ss_fixed_to_f64(int64_t x);

// The fewest ticks that last at least `seconds`. A decimal's rounding error adds no tick: 0.1 s at
// 20 Hz is 2 ticks.
uint32_t ss_ticks_for(int64_t seconds, uint32_t tick_rate);

// Reads `size` bytes of a decimal such as `-12.5` or `1.5e3` exactly, whatever the locale. One that
// is malformed or out of range gives `SS_INVALID_ARGUMENT`.
ss_status ss_fixed_parse(const char *text, size_t size, int64_t *value);

// Writes the shortest decimal that parses back to `x`, with a terminating zero, and returns its
// length. If `capacity` is not more than that, it writes an empty text.
//
// # Safety
// `buffer` is null or has room for `capacity` bytes.
size_t ss_fixed_format(int64_t x, char *buffer, size_t capacity);

// The distance between two points, correctly rounded.
int64_t ss_vector2_distance(struct ss_vector2 a, struct ss_vector2 b);

// The same direction with this length. Zero stays zero.
struct ss_vector2 ss_vector2_with_length(struct ss_vector2 vector, int64_t length);

// Moves by at most `max_step`, stopping exactly at `target`.
struct ss_vector2 ss_vector2_move_towards(struct ss_vector2 from,
                                          struct ss_vector2 target,
                                          int64_t max_step);

// The part of `vector` along `direction`, which may have any length.
struct ss_vector2 ss_vector2_project_onto(struct ss_vector2 vector, struct ss_vector2 direction);

// `vector` bounced off a surface whose `normal` may have any length.
struct ss_vector2 ss_vector2_reflect(struct ss_vector2 vector, struct ss_vector2 normal);

// The cosine and sine of `angle`, as X and Y.
struct ss_vector2 ss_vector2_from_angle(int64_t angle);

// The shortest turn from one direction to another, from -pi to pi.
int64_t ss_vector2_angle_to(struct ss_vector2 from, struct ss_vector2 to);

// The distance between two points, correctly rounded.
int64_t ss_vector_distance(struct ss_vector a, struct ss_vector b);

// The same direction with this length. Zero stays zero.
struct ss_vector ss_vector_with_length(struct ss_vector vector, int64_t length);

// Moves by at most `max_step`, stopping exactly at `target`.
struct ss_vector ss_vector_move_towards(struct ss_vector from,
                                        struct ss_vector target,
                                        int64_t max_step);

// The part of `vector` along `direction`, which may have any length.
struct ss_vector ss_vector_project_onto(struct ss_vector vector, struct ss_vector direction);

// `vector` bounced off a surface whose `normal` may have any length.
struct ss_vector ss_vector_reflect(struct ss_vector vector, struct ss_vector normal);

// The angle between two directions, from 0 to pi.
int64_t ss_vector_angle_between(struct ss_vector a, struct ss_vector b);

// Scaled to length 1. Zero gives the identity.
struct ss_quaternion ss_quaternion_normalized(struct ss_quaternion rotation);

// A turn by `angle` about `axis`, which may have any length.
struct ss_quaternion ss_quaternion_from_axis_angle(struct ss_vector axis, int64_t angle);

// Returns the angle, from 0 to pi, and stores the unit axis unless `axis` is null.
int64_t ss_quaternion_to_axis_angle(struct ss_quaternion rotation, struct ss_vector *axis);

// The rotation with Unreal's three angles, in radians.
struct ss_quaternion ss_quaternion_from_pitch_yaw_roll(int64_t pitch, int64_t yaw, int64_t roll);

// Unreal's three angles. Straight up or down, roll is zero.
struct ss_pitch_yaw_roll ss_quaternion_to_pitch_yaw_roll(struct ss_quaternion rotation);

// Turns X to `direction`, and Z as near to `up` as it can.
struct ss_quaternion ss_quaternion_look_at(struct ss_vector direction, struct ss_vector up);

// The angle of the shortest turn between two rotations, from 0 to pi.
int64_t ss_quaternion_angle_between(struct ss_quaternion a, struct ss_quaternion b);

// Blends the short way and normalises.
struct ss_quaternion ss_quaternion_nlerp(struct ss_quaternion from,
                                         struct ss_quaternion to,
                                         int64_t t);

// Turns the short way at an even speed.
struct ss_quaternion ss_quaternion_slerp(struct ss_quaternion from,
                                         struct ss_quaternion to,
                                         int64_t t);

// Turns the short way by at most `max_angle`, stopping exactly at `target`.
struct ss_quaternion ss_quaternion_rotate_towards(struct ss_quaternion from,
                                                  struct ss_quaternion target,
                                                  int64_t max_angle);

// The point of the segment nearest to `point`.
struct ss_vector2 ss_segment_closest_point(struct ss_segment segment, struct ss_vector2 point);

// Whether two segments cross or touch, exactly.
bool ss_segment_overlaps(struct ss_segment a, struct ss_segment b);

// Whether a segment has a point in common with the box from `low` to `high`, exactly.
bool ss_segment_overlaps_box(struct ss_segment segment,
                             struct ss_vector2 low,
                             struct ss_vector2 high);

// Returns the same as `ss_segment_overlaps_box`. If they overlap, `fraction`, which may be null,
// gets how far along the segment first touches the box: from 0 at its start to 1 at its end,
// rounded down.
bool ss_segment_first_hit_box(struct ss_segment segment,
                              struct ss_vector2 low,
                              struct ss_vector2 high,
                              int64_t *fraction);

// Like `ss_segment_first_hit_box`, for a filled circle.
bool ss_segment_first_hit_circle(struct ss_segment segment,
                                 struct ss_vector2 center,
                                 int64_t radius,
                                 int64_t *fraction);

// Seeded as PCG's reference generator is.
struct ss_random ss_random_new(uint64_t seed, uint64_t stream);

// An independent generator for each `path` under `seed`.
//
// # Safety
// `path` is null, which counts as empty, or points to `count` words.
struct ss_random ss_random_derive(uint64_t seed, const uint64_t *path, size_t count);

// An independent generator for each `id`, derived from the present state. No draws.
struct ss_random ss_random_substream(struct ss_random random, uint64_t id);

// 32 random bits. One draw.
uint32_t ss_random_next_u32(struct ss_random *random);

// An integer from 0 up to but excluding `count`, or 0 if `count` is 0. One draw.
uint32_t ss_random_below(struct ss_random *random, uint32_t count);

// An integer from `low` to `high`, both included, in either order. One draw.
int32_t ss_random_range(struct ss_random *random, int32_t low, int32_t high);

// A scalar from the lower of `a` and `b` up to but excluding the higher. Two draws.
int64_t ss_random_fixed_range(struct ss_random *random, int64_t a, int64_t b);

// True with this probability, a scalar. One draw.
bool ss_random_chance(struct ss_random *random, int64_t probability);

// An index, with a chance in proportion to its weight, or `count` if there is none. Two draws.
//
// # Safety
// `weights` is null, which counts as all zero, or points to `count` weights.
size_t ss_random_pick_weighted(struct ss_random *random, const uint32_t *weights, size_t count);

// Moves `wanted` different items, or all if there are fewer, to the front in random order and
// returns how many. One draw for each. Asking for all of them shuffles.
//
// # Safety
// `items` is null, which counts as none, or points to `count` items of `item_size` bytes.
size_t ss_random_pick_n(struct ss_random *random,
                        void *items,
                        size_t count,
                        size_t item_size,
                        size_t wanted);

// A uniformly distributed point in the box from `low` to `high`. Four draws.
struct ss_vector2 ss_random_point_in_box2(struct ss_random *random,
                                          struct ss_vector2 low,
                                          struct ss_vector2 high);

// A uniformly distributed point in the box from `low` to `high`. Six draws.
struct ss_vector ss_random_point_in_box3(struct ss_random *random,
                                         struct ss_vector low,
                                         struct ss_vector high);

// A uniformly distributed point in a circle. Two draws.
struct ss_vector2 ss_random_point_in_circle(struct ss_random *random,
                                            struct ss_vector2 center,
                                            int64_t radius);

// A unit vector in the plane. One draw.
struct ss_vector2 ss_random_direction2(struct ss_random *random);

// A uniformly distributed unit vector in 3D. Two draws.
struct ss_vector ss_random_direction(struct ss_random *random);

// The rotation that applies `b` first, and then `a`.
struct ss_quaternion ss_quaternion_mul(struct ss_quaternion a, struct ss_quaternion b);

// The dot product, rounded once.
int64_t ss_quaternion_dot(struct ss_quaternion a, struct ss_quaternion b);

// The rotation that undoes this one.
struct ss_quaternion ss_quaternion_inverse(struct ss_quaternion rotation);

// Applies the rotation to a vector.
struct ss_vector ss_quaternion_rotate(struct ss_quaternion rotation, struct ss_vector vector);

// At `position`, neither rotated nor scaled. At zero it is `ss_transform_identity`.
struct ss_transform ss_transform_at(struct ss_vector position);

// Takes a local point to the parent's space.
struct ss_vector ss_transform_point(struct ss_transform transform, struct ss_vector point);

// Takes a local direction to the parent's space: rotates it, and ignores scale.
struct ss_vector ss_transform_direction(struct ss_transform transform, struct ss_vector direction);

// Undoes `ss_transform_point`, for any scale. An axis whose scale is zero gives zero.
struct ss_vector ss_transform_inverse_point(struct ss_transform transform, struct ss_vector point);

// Undoes `ss_transform_direction`.
struct ss_vector ss_transform_inverse_direction(struct ss_transform transform,
                                                struct ss_vector direction);

// Applies `local` first and then `parent`. Any shear is dropped.
struct ss_transform ss_transform_then(struct ss_transform local, struct ss_transform parent);

// The local transform that, followed by `parent`, gives this one.
struct ss_transform ss_transform_relative_to(struct ss_transform transform,
                                             struct ss_transform parent);

// The transform that undoes this one, unless that needs shear.
struct ss_transform ss_transform_inverse(struct ss_transform transform);

// Exactly `from` at `t` = 0 and `to` at `t` = 1. The rotation turns by `ss_quaternion_slerp`.
struct ss_transform ss_transform_interpolate(struct ss_transform from,
                                             struct ss_transform to,
                                             int64_t t);

// The sum, saturating.
struct ss_vector ss_vector_add(struct ss_vector a, struct ss_vector b);

// The difference, saturating.
struct ss_vector ss_vector_sub(struct ss_vector a, struct ss_vector b);

// The opposite, saturating.
struct ss_vector ss_vector_neg(struct ss_vector vector);

// Each component times `factor`.
struct ss_vector ss_vector_mul(struct ss_vector vector, int64_t factor);

// Each component divided by `divisor`.
struct ss_vector ss_vector_div(struct ss_vector vector, int64_t divisor);

// The component-wise product with `factors`.
struct ss_vector ss_vector_scaled(struct ss_vector vector, struct ss_vector factors);

// The dot product, rounded once.
int64_t ss_vector_dot(struct ss_vector a, struct ss_vector b);

// The cross product, each component rounded once. X cross Y is Z.
struct ss_vector ss_vector_cross(struct ss_vector a, struct ss_vector b);

// The length, correctly rounded.
int64_t ss_vector_length(struct ss_vector vector);

// Whether two points are at most `range` apart, exactly. False for a negative range.
bool ss_vector_is_within(struct ss_vector a, struct ss_vector b, int64_t range);

// Whether `a` is nearer to `from` than `b` is, exactly.
bool ss_vector_is_nearer(struct ss_vector from, struct ss_vector a, struct ss_vector b);

// The same direction with length 1. Zero stays zero.
struct ss_vector ss_vector_normalized(struct ss_vector vector);

// Shortened to `max_length` if it is longer. A negative limit counts as zero.
struct ss_vector ss_vector_clamp_length(struct ss_vector vector, int64_t max_length);

// `from` at `t` = 0 and `to` at `t` = 1. Other values of `t` extrapolate.
struct ss_vector ss_vector_lerp(struct ss_vector from, struct ss_vector to, int64_t t);

// The lower of each pair of components.
struct ss_vector ss_vector_component_min(struct ss_vector a, struct ss_vector b);

// The higher of each pair of components.
struct ss_vector ss_vector_component_max(struct ss_vector a, struct ss_vector b);

// Turned by `angle` about `axis`, which may have any length.
struct ss_vector ss_vector_rotated(struct ss_vector vector, struct ss_vector axis, int64_t angle);

// The sum, saturating.
struct ss_vector2 ss_vector2_add(struct ss_vector2 a, struct ss_vector2 b);

// The difference, saturating.
struct ss_vector2 ss_vector2_sub(struct ss_vector2 a, struct ss_vector2 b);

// The opposite, saturating.
struct ss_vector2 ss_vector2_neg(struct ss_vector2 vector);

// Each component times `factor`.
struct ss_vector2 ss_vector2_mul(struct ss_vector2 vector, int64_t factor);

// Each component divided by `divisor`.
struct ss_vector2 ss_vector2_div(struct ss_vector2 vector, int64_t divisor);

// The component-wise product with `factors`.
struct ss_vector2 ss_vector2_scaled(struct ss_vector2 vector, struct ss_vector2 factors);

// The dot product, rounded once.
int64_t ss_vector2_dot(struct ss_vector2 a, struct ss_vector2 b);

// The Z of the cross product, rounded once: positive if `b` is at a greater angle.
int64_t ss_vector2_cross(struct ss_vector2 a, struct ss_vector2 b);

// The length, correctly rounded.
int64_t ss_vector2_length(struct ss_vector2 vector);

// Whether two points are at most `range` apart, exactly. False for a negative range.
bool ss_vector2_is_within(struct ss_vector2 a, struct ss_vector2 b, int64_t range);

// Whether `a` is nearer to `from` than `b` is, exactly.
bool ss_vector2_is_nearer(struct ss_vector2 from, struct ss_vector2 a, struct ss_vector2 b);

// The same direction with length 1. Zero stays zero.
struct ss_vector2 ss_vector2_normalized(struct ss_vector2 vector);

// Shortened to `max_length` if it is longer. A negative limit counts as zero.
struct ss_vector2 ss_vector2_clamp_length(struct ss_vector2 vector, int64_t max_length);

// `from` at `t` = 0 and `to` at `t` = 1. Other values of `t` extrapolate.
struct ss_vector2 ss_vector2_lerp(struct ss_vector2 from, struct ss_vector2 to, int64_t t);

// The lower of each pair of components.
struct ss_vector2 ss_vector2_component_min(struct ss_vector2 a, struct ss_vector2 b);

// The higher of each pair of components.
struct ss_vector2 ss_vector2_component_max(struct ss_vector2 a, struct ss_vector2 b);

// The angle from X towards Y, from -pi to pi. Zero gives 0.
int64_t ss_vector2_angle(struct ss_vector2 vector);

// The angle between two directions, from 0 to pi.
int64_t ss_vector2_angle_between(struct ss_vector2 a, struct ss_vector2 b);

// Turned from X towards Y.
struct ss_vector2 ss_vector2_rotated(struct ss_vector2 vector, int64_t angle);

// Turned a quarter turn, from X towards Y.
struct ss_vector2 ss_vector2_perpendicular(struct ss_vector2 vector);

// Calls `check` on every snapshot that is loaded or migrated, before any migration runs. It
// refuses the snapshot by calling `ss_view_fail`. It must accept every state that a match can
// reach.
ss_status ss_builder_check_on_load(struct ss_builder *builder,
                                   void (*check)(void *user, struct ss_view view),
                                   const struct ss_user *user);

// Calls `migrate` on each snapshot from another version of the game, after its values are
// converted to the current types. Migrations run in the order of their IDs. Call `ss_view_fail` on
// the tick's view to refuse the snapshot.
ss_status ss_builder_on_migrate(struct ss_builder *builder,
                                const char *id,
                                void (*migrate)(void *user,
                                                struct ss_tick *tick,
                                                const struct ss_migration *migration),
                                const struct ss_user *user);

// Declares that the type `new_id` used to be `old_id`, so that a migration keeps its saved values.
ss_status ss_builder_renamed_type(struct ss_builder *builder,
                                  const char *old_id,
                                  const char *new_id);

// The same for a field, such as `weapon.reach`. `id` is the current ID of its type.
ss_status ss_builder_renamed_field(struct ss_builder *builder,
                                   const char *id,
                                   const char *old_path,
                                   const char *new_path);

// The revision that a module had in the snapshot's game; `SS_ABSENT` if that lacked the module.
ss_status ss_migration_saved_revision(const struct ss_migration *migration,
                                      const char *module,
                                      uint32_t *revision);

// Whether any row of content differs between the two games.
bool ss_migration_has_content_changed(const struct ss_migration *migration);

// Writes a row of content as the snapshot's game had it, in the table's present layout;
// `SS_ABSENT` if that game lacked it. A field that is new takes its default.
ss_status ss_migration_saved_row(const struct ss_migration *migration,
                                 const struct ss_type *type,
                                 const char *name,
                                 void *row);

// Reads a type's values as they were saved, even if this game has dropped or changed the type.
// Calls `visit` for each subject that had the type, with its one value or its list. `type` must
// have the saved ID and fields. `role` is that of a component, a list, a singleton or a player's
// singleton.
//
// It gives `SS_ABSENT` if the snapshot lacks the type, and `SS_WRONG_SIZE` if it has other fields.
ss_status ss_migration_each_saved(const struct ss_migration *migration,
                                  const struct ss_type *type,
                                  uint32_t role,
                                  void (*visit)(void *user,
                                                struct ss_subject holder,
                                                struct ss_span values),
                                  void *user);

// Adds a line to the report that `ss_sim_load` gives.
ss_status ss_migration_note(const struct ss_migration *migration, const char *line);

// Calls `hook` for each unit as it is spawned, with its type's row of the table `units`. Within
// one `SS_UNIT_STAGE_`, hooks run in the order of their IDs.
ss_status ss_builder_on_new_unit(struct ss_builder *builder,
                                 const char *id,
                                 uint32_t stage,
                                 void (*hook)(void *user,
                                              struct ss_tick *tick,
                                              struct ss_entity unit,
                                              const void *unit_type),
                                 const struct ss_user *user);

// Calls `work` once for each `part` below `count`, on the world's workers and in any order, and
// returns when all are done. Each call may read through its view, and write to memory that is its
// own. None may use the tick.
//
// `ss_view_fail` on a part's view fails the tick, with the message of the lowest such part.
ss_status ss_tick_for_each_part(struct ss_tick *tick,
                                size_t count,
                                void (*work)(void *user, struct ss_view view, size_t part),
                                void *user);

// Adds physics: shapes, queries, characters and rigid bodies. Its structs are in
// `samestep/physics.h`.
ss_status ss_builder_install_physics(struct ss_builder *builder);

// Applies an impulse at a body's centre of mass, in newton seconds. Like the other pushes, it
// wakes the body, and does nothing to an entity that has no dynamic body.
ss_status ss_tick_apply_impulse(struct ss_tick *tick,
                                struct ss_entity entity,
                                struct ss_vector impulse);

// Applies an angular impulse, in newton metre seconds about the world's axes.
ss_status ss_tick_apply_angular_impulse(struct ss_tick *tick,
                                        struct ss_entity entity,
                                        struct ss_vector impulse);

// Applies an impulse at a point in world space.
ss_status ss_tick_apply_impulse_at(struct ss_tick *tick,
                                   struct ss_entity entity,
                                   struct ss_vector impulse,
                                   struct ss_vector point);

// Adds to a body's `force` and `torque` a force that acts at a point in the world.
ss_status ss_tick_apply_force_at(struct ss_tick *tick,
                                 struct ss_entity entity,
                                 struct ss_vector force,
                                 struct ss_vector point);

// Sets the velocities that take a body to `target` in one tick. A kinematic body that is moved
// this way carries and pushes others. One that is moved by writing its transform does not.
// The body keeps these velocities, so call this on every tick, even to hold it still.
ss_status ss_tick_move_body_to(struct ss_tick *tick,
                               struct ss_entity entity,
                               const struct ss_physics_placement *target);

// Wakes a body, and everything that it rests on or is joined to. Changing the body wakes it too.
ss_status ss_tick_wake(struct ss_tick *tick, struct ss_entity entity);

// The game's gravity, in metres per second squared.
ss_status ss_view_gravity(struct ss_view view, struct ss_vector *gravity);

// Where an entity's centre of mass is in the world.
ss_status ss_view_center_of_mass(struct ss_view view,
                                 struct ss_entity entity,
                                 struct ss_vector *center);

// The velocity of the part of a body that is at `point`; zero if it is static. A parallel system
// must also declare that it looks up `sim.physics.body`.
ss_status ss_view_velocity_at(struct ss_view view,
                              struct ss_entity entity,
                              struct ss_vector point,
                              struct ss_vector *velocity);

// Whether a body has come to rest, and costs almost nothing until something disturbs it.
ss_status ss_view_is_asleep(struct ss_view view, struct ss_entity entity, bool *is_asleep);

// The colliders that touch this one, or that are inside this sensor, in ascending order. `count`
// gets how many there are; if that is more than `capacity`, call again with enough room. A player's
// view has none.
ss_status ss_view_touching(struct ss_view view,
                           struct ss_entity entity,
                           struct ss_entity *others,
                           size_t capacity,
                           size_t *count);

// Makes a joint that holds `a` and `b` in their current poses. `kind` is an
// `SS_PHYSICS_JOINT_KIND_`, and `anchor` and `axis` are in the world's axes. A distance joint goes
// from `anchor` on `a` to the position of `b`. `joint` has room for `size` bytes of the type
// `sim.physics.joint`.
ss_status ss_view_joint_between(struct ss_view view,
                                uint8_t kind,
                                struct ss_entity a,
                                struct ss_entity b,
                                struct ss_vector anchor,
                                struct ss_vector axis,
                                void *joint,
                                size_t size);

// Returns `SS_INVALID_ARGUMENT` for a body that physics would ignore or slow down. `collider` and
// `body` are null, or point to values of the types `sim.physics.collider` and `sim.physics.body`,
// with the given sizes.
ss_status ss_view_check_body(struct ss_view view,
                             const struct ss_transform *transform,
                             const void *collider,
                             size_t collider_size,
                             const void *body,
                             size_t body_size);

// The same for a joint: `size` bytes of the type `sim.physics.joint`.
ss_status ss_joint_check(const void *joint, size_t size);

// Moves a character at once, sliding along whatever is in its way, as for a dash or a ladder. `hit`
// gets the first thing that it meets, or a hit whose entity is null.
ss_status ss_tick_move_character(struct ss_tick *tick,
                                 struct ss_entity entity,
                                 struct ss_vector motion,
                                 struct ss_physics_hit *hit);

// Returns `SS_INVALID_ARGUMENT` for a character that the controller would ignore. `collider` and
// `character` point to values of the types `sim.physics.collider` and `sim.physics.character`,
// with the given sizes.
ss_status ss_view_check_character(struct ss_view view,
                                  const struct ss_transform *transform,
                                  const void *collider,
                                  size_t collider_size,
                                  const void *character,
                                  size_t character_size);

// A level with the shapes that `setup` has so far, or with none if that is null.
ss_status ss_level_new(const struct ss_setup *setup, struct ss_level **level);

// Frees it. Null is ignored.
void ss_level_free(struct ss_level *level);

// Replaces the shapes of `setup` with the level's.
ss_status ss_level_store(const struct ss_level *level, struct ss_setup *setup);

// Adds the smallest convex shape around some points. `shape` gets the value for colliders to use.
ss_status ss_level_add_hull(struct ss_level *level,
                            const struct ss_vector *points,
                            size_t count,
                            struct ss_physics_shape *shape);

// Adds a shape that is made of spheres, capsules, boxes and this level's hulls.
ss_status ss_level_add_compound(struct ss_level *level,
                                const struct ss_physics_compound_part *parts,
                                size_t count,
                                struct ss_physics_shape *shape);

// Adds a triangle mesh. `corners` has three indices into the points for each triangle, counted
// from 0.
ss_status ss_level_add_mesh(struct ss_level *level,
                            const struct ss_vector *points,
                            size_t point_count,
                            const uint32_t *corners,
                            size_t triangle_count,
                            struct ss_physics_shape *shape);

// Adds a grid of heights in rows of `columns` along X. The first lies over the shape's origin, and
// neighbours are `cell` apart.
ss_status ss_level_add_height_field(struct ss_level *level,
                                    const int64_t *heights,
                                    size_t count,
                                    uint32_t columns,
                                    struct ss_vector2 cell,
                                    struct ss_physics_shape *shape);

// The shape that a scenario's `[[model]]` has given this name, or `SS_ABSENT`.
ss_status ss_view_named_shape(struct ss_view view,
                              const char *name,
                              struct ss_physics_shape *shape);

// A shape's volume, centre of mass and inertia. Those of a mesh or a height field are zero.
ss_status ss_view_shape_mass(struct ss_view view,
                             const struct ss_physics_shape *shape,
                             struct ss_physics_mass_properties *mass);

// Finds the first collider along each of `count` rays. If several are equally near, the lowest
// entity wins. A miss gives the default hit, whose entity is null.
//
// For every query, a parallel system must declare that it looks up `sim.transform` and
// `sim.physics.collider`.
ss_status ss_view_cast_rays(struct ss_view view,
                            const struct ss_physics_ray *rays,
                            size_t count,
                            struct ss_physics_hit *hits);

// The first hit on each collider along a ray, by distance and then entity. `count` gets how many
// there are; if that is more than `capacity`, call again with enough room.
ss_status ss_view_cast_ray_all(struct ss_view view,
                               const struct ss_physics_ray *ray,
                               struct ss_physics_hit *hits,
                               size_t capacity,
                               size_t *count);

// The first collider that a shape hits as it moves without rotating, or `SS_ABSENT`. A collider
// that it touches at the start counts only if the shape moves further into it.
ss_status ss_view_cast_shape(struct ss_view view,
                             const struct ss_physics_shape_cast *cast,
                             struct ss_physics_hit *hit);

// As `ss_view_cast_ray_all`, for a moving shape.
ss_status ss_view_cast_shape_all(struct ss_view view,
                                 const struct ss_physics_shape_cast *cast,
                                 struct ss_physics_hit *hits,
                                 size_t capacity,
                                 size_t *count);

// The deepest point of each collider that touches a shape, by entity. The hits are given as by
// `ss_view_cast_ray_all`.
ss_status ss_view_overlap(struct ss_view view,
                          const struct ss_physics_overlap *overlap,
                          struct ss_physics_hit *hits,
                          size_t capacity,
                          size_t *count);

// Decides what players see: `filter` sets a flag for each sighting that `player` can see. Players
// always see their own entities. Without a filter they see everything.
ss_status ss_builder_visibility(struct ss_builder *builder,
                                const char *id,
                                void (*filter)(void *user,
                                               struct ss_view view,
                                               uint8_t player,
                                               const struct ss_sighting *sightings,
                                               bool *seen,
                                               size_t count),
                                const struct ss_user *user);

// Adds a buffer, such as fog, to every frame. `fill` is told the viewer's player, or 0 for an
// observer, and must write only what that player may know.
ss_status ss_builder_frame_buffer(struct ss_builder *builder,
                                  const char *id,
                                  void (*fill)(void *user,
                                               struct ss_view view,
                                               uint8_t player,
                                               struct ss_frame_buffer *buffer),
                                  const struct ss_user *user);

// Copies `size` bytes into a buffer, with their width and height if they are a picture.
ss_status ss_frame_buffer_set(struct ss_frame_buffer *buffer,
                              uint32_t width,
                              uint32_t height,
                              const void *bytes,
                              size_t size);

// Calls `enter` before and `leave` after every stage of every tick, on the thread that steps. Pass
// null for both to stop.
ss_status ss_sim_set_profiler(struct ss_sim *sim,
                              ss_scope enter,
                              ss_scope leave,
                              const struct ss_user *user);

// `ss_sim_set_profiler` for every world that a client has or creates later, confirmed or
// predicted.
ss_status ss_client_set_profiler(struct ss_client *client,
                                 ss_scope enter,
                                 ss_scope leave,
                                 const struct ss_user *user);

// Begins to connect. It blocks only to look up the host.
ss_status ss_relay_link_new(const struct ss_relay_link_options *options,
                            struct ss_relay_link **link);

// Closes the connection and frees the link.
void ss_relay_link_free(struct ss_relay_link *link);

// Gives the client what has arrived. `now_us` is the client's time.
ss_status ss_relay_link_receive(struct ss_relay_link *link,
                                uint64_t now_us,
                                struct ss_client *client);

// Updates the client and sends its packets. Once the client has closed, so does the connection.
ss_status ss_relay_link_send(struct ss_relay_link *link, uint64_t now_us, struct ss_client *client);

// For a program without a frame loop: sleeps until a packet arrives or is due to be sent, for at
// most `longest_us`.
ss_status ss_relay_link_wait(struct ss_relay_link *link, uint64_t longest_us);

// Whether the entity exists and has not been destroyed, even in this tick.
bool ss_view_is_alive(struct ss_view view, struct ss_entity entity);

// Who owns the entity; 0 for nobody, or if it is absent.
uint8_t ss_view_owner(struct ss_view view, struct ss_entity entity);

// Whether an entity has a component. Parallel systems need not declare this. A type with other
// fields than the declared one fails the running system.
bool ss_view_has(struct ss_view view, struct ss_entity entity, const struct ss_type *type);

// An entity's component. A destroyed entity's components stay readable until the tick ends.
ss_status ss_view_get(struct ss_view view,
                      struct ss_entity entity,
                      const struct ss_type *type,
                      const void **value);

// The list of an entity, a player or the world. It moves when its length changes.
ss_status ss_view_list(struct ss_view view,
                       struct ss_subject subject,
                       const struct ss_type *type,
                       struct ss_span *value);

// A singleton of the world or of a player, or a player's held input.
ss_status ss_view_singleton(struct ss_view view,
                            struct ss_subject subject,
                            const struct ss_type *type,
                            const void **value);

// The row of a content table whose name has the key `row`.
ss_status ss_view_content(struct ss_view view,
                          uint64_t row,
                          const struct ss_type *type,
                          const void **value);

// The name of the row whose key is `row`, without a terminating zero. It lives as long as the
// simulation.
ss_status ss_view_content_name(struct ss_view view,
                               uint64_t row,
                               const struct ss_type *type,
                               struct ss_span *value);

// The name of a table's row number `nth`, by ascending name, without a terminating zero. `key`,
// which may be null, gets its key.
ss_status ss_view_row_name(struct ss_view view,
                           size_t nth,
                           const struct ss_type *type,
                           struct ss_span *value,
                           uint64_t *key);

// The rows of a part of the set-up.
ss_status ss_view_setup_part(struct ss_view view,
                             const struct ss_type *type,
                             struct ss_span *value);

// Copies out what a player chose in the lobby.
ss_status ss_view_seat(struct ss_view view,
                       uint8_t player,
                       const struct ss_type *type,
                       void *value);

// Copies out event number `nth` of this type in this tick; `SS_ABSENT` after the last. `subject`
// may be null.
ss_status ss_view_event(struct ss_view view,
                        size_t nth,
                        const struct ss_type *type,
                        void *value,
                        struct ss_subject *subject);

// The ticks until a timer fires; `SS_ABSENT` once it has finished or been cancelled.
ss_status ss_view_ticks_left(struct ss_view view, uint64_t timer, uint32_t *ticks);

// Calls `visit` with each live entity that has all of `types`, in ascending order, and with those
// components, until it returns false.
ss_status ss_view_each(struct ss_view view,
                       const struct ss_type *const *types,
                       size_t count,
                       bool (*visit)(void *user,
                                     struct ss_entity entity,
                                     const void *const *components),
                       void *user);

// Begins a replay from where `sim` is now, in a file that it replaces. `SS_IO` if the file holds
// anything but a replay.
ss_status ss_recorder_new_file(const struct ss_sim *sim,
                               const char *path,
                               struct ss_recorder **recorder);

// Begins a replay from where `sim` is now. `append` stores the next bytes, or returns false.
ss_status ss_recorder_new(const struct ss_sim *sim,
                          ss_append append,
                          const struct ss_user *user,
                          struct ss_recorder **recorder);

// `ss_recorder_new_file` for a client's confirmed world, from `SS_MATCH_LOADED` on. That event
// comes again when the client loads a snapshot to rejoin or to recover from a desync. Ticks are
// then skipped or repeated, so start a new replay.
ss_status ss_recorder_new_client_file(const struct ss_client *client,
                                      const char *path,
                                      struct ss_recorder **recorder);

// `ss_recorder_new_client_file` with a callback in place of the file.
ss_status ss_recorder_new_client(const struct ss_client *client,
                                 ss_append append,
                                 const struct ss_user *user,
                                 struct ss_recorder **recorder);

// Records the tick that a client has just run. Call it after every step that ran one.
ss_status ss_recorder_record_client(struct ss_recorder *recorder, const struct ss_client *client);

// Adds a checkpoint every so many ticks, or with 0 never. The default is 1,200.
ss_status ss_recorder_set_checkpoint_ticks(struct ss_recorder *recorder, uint32_t ticks);

// Records the tick that `sim` has just run. Call it after every step.
ss_status ss_recorder_record(struct ss_recorder *recorder, const struct ss_sim *sim);

// Marks the replay's end, and closes its file.
ss_status ss_recorder_finish(struct ss_recorder *recorder);

// Like `ss_recorder_finish`, but first adds a checkpoint of the last tick, so that any desync has
// values to show. It adds none if checkpoints are off, or `sim` has failed or is on another tick.
ss_status ss_recorder_finish_with(struct ss_recorder *recorder, const struct ss_sim *sim);

// `ss_recorder_finish_with` for a client's confirmed world.
ss_status ss_recorder_finish_with_client(struct ss_recorder *recorder,
                                         const struct ss_client *client);

// Finishes the replay if that has not been done, and frees the recorder.
void ss_recorder_free(struct ss_recorder *recorder);

// Lists every type of a game, including its modules' private ones. They are grouped by kind, and
// sorted by ID within each group. A type that has several kinds is listed once for each.
ss_status ss_definition_types(const struct ss_definition *definition, struct ss_types **types);

// A list of just this type, whose kind is empty, for use before there is a definition. `type` must
// have its fields.
ss_status ss_type_describe(const struct ss_type *type, struct ss_types **types);

// The whole list, as an array of `ss_type_info`.
ss_status ss_types_all(const struct ss_types *types, struct ss_span *infos);

// The first type in the list whose ID has this key.
ss_status ss_types_find(const struct ss_types *types,
                        uint64_t key,
                        const struct ss_type_info **info);

// Frees a list of types.
void ss_types_free(struct ss_types *types);

// Writes the part of `value` at `path` as exact text, with a terminating zero. `path` is that of a
// scalar, a struct or an array, or is empty for the whole value. `length`, which may be null, gets
// the text's length. A `capacity` of zero asks only for the length. Any other that is too small
// gives `SS_LIMIT`.
ss_status ss_types_format(const struct ss_types *types,
                          const struct ss_type *type,
                          const void *value,
                          const char *path,
                          char *buffer,
                          size_t capacity,
                          size_t *length);

// Sets the scalar at `path` in `value` from text: a number, `true` or `false`, the name of an
// enum's value or of a row, or an entity such as `12v1` or `null`. An array of `u8` takes any text
// that fits.
ss_status ss_types_parse(const struct ss_types *types,
                         const struct ss_type *type,
                         const char *path,
                         const char *text,
                         void *value);

// Reads a replay. A truncated one is read up to its last complete record.
ss_status ss_replay_from_bytes(const void *bytes, size_t size, struct ss_replay **replay);

// `ss_replay_from_bytes` for a file.
ss_status ss_replay_read_file(const char *path, struct ss_replay **replay);

// The manifest of the game that was played. The bytes live as long as the replay.
ss_status ss_replay_manifest(const struct ss_replay *replay, struct ss_span *bytes);

// The tick after which recording began.
uint32_t ss_replay_first_tick(const struct ss_replay *replay);

// The last tick that it holds.
uint32_t ss_replay_last_tick(const struct ss_replay *replay);

// Whether it ends without its recorder having finished, as after a crash.
bool ss_replay_is_truncated(const struct ss_replay *replay);

// The last checkpoint at or before `tick`, or `SS_ABSENT`.
ss_status ss_replay_checkpoint(const struct ss_replay *replay,
                               uint32_t tick,
                               struct ss_saved_snapshot **saved);

// An ordinary simulation, at the replay's first tick.
ss_status ss_replay_start(const struct ss_replay *replay,
                          const struct ss_definition *definition,
                          struct ss_sim **sim);

// Plays the simulation's next tick. `has_stepped` is false at the replay's end.
//
// If the tick's hash differs, it has still been played. The status is then `SS_MISMATCH` if the
// replay is of another revision, and otherwise `SS_DIVERGED`.
ss_status ss_replay_step(const struct ss_replay *replay, struct ss_sim *sim, bool *has_stepped);

// Takes any simulation of the replay's game to `tick`, by way of the nearest checkpoint.
ss_status ss_replay_seek(const struct ss_replay *replay, struct ss_sim *sim, uint32_t tick);

// Plays it all, checking every hash and checkpoint. The error names the first tick that differs.
ss_status ss_replay_verify(const struct ss_replay *replay, const struct ss_definition *definition);

// Frees a replay.
void ss_replay_free(struct ss_replay *replay);

// Adds the modules for maps and unit types, and those whose `SS_RTS_` bits are in `modules`. A
// later call with another set is an error.
ss_status ss_builder_install_rts(struct ss_builder *builder, uint32_t modules);

// Calls `hook` for each enemy that a weapon could target. It may change the candidate's
// `priority`, and returns false to rule that enemy out. An attack order bypasses the hooks. Hooks
// run in the order of their IDs.
ss_status ss_builder_on_target_choice(struct ss_builder *builder,
                                      const char *id,
                                      bool (*hook)(void *user,
                                                   struct ss_view view,
                                                   struct ss_target_candidate *candidate),
                                      const struct ss_user *user);

// Whether any of a unit's weapons can hurt `target`, ignoring range and visibility. A parallel
// system must declare that it looks up `rts.weapon`, `rts.extra_weapons`, `rts.hitbox`,
// `rts.armoured` and `rts.mobility`.
ss_status ss_view_can_hit(struct ss_view view,
                          struct ss_entity unit,
                          struct ss_entity target,
                          bool *answer);

// Sets a match's map from the bytes of a Moving AI `.map` file or a PNG. The map is flat.
ss_status ss_setup_set_map(struct ss_setup *setup, const void *bytes, size_t size);

// `ss_setup_set_map` for a file that may have the letters or colours of the game's own rows of
// the table `rts.terrain`.
ss_status ss_setup_set_game_map(struct ss_setup *setup,
                                const struct ss_definition *definition,
                                const void *bytes,
                                size_t size);

// Sets the match's map from an array with one letter for each cell, as in a `.map` file. Rows are
// `width` letters long, with no separator.
ss_status ss_setup_set_map_letters(struct ss_setup *setup,
                                   const struct ss_definition *definition,
                                   uint32_t width,
                                   const void *letters,
                                   size_t count);

// Sets the map's heights from one 16-bit level for each cell, row by row. The level 65,535 is
// `metres` high.
ss_status ss_setup_set_heights(struct ss_setup *setup,
                               const uint16_t *levels,
                               size_t count,
                               int64_t metres);

// Gives the set-up's map the heights of a grey PNG, or of a RAW file of little-endian
// 16-bit levels. It has a pixel for each cell or for each corner, and white is `metres` high.
ss_status ss_setup_set_height_image(struct ss_setup *setup,
                                    const void *bytes,
                                    size_t size,
                                    int64_t metres);

// The size of the match's map; `SS_ABSENT` if it has none.
ss_status ss_view_map_size(struct ss_view view, struct ss_map_size *size);

// The terrain of the cell in column `x` of row `y`: an `SS_TERRAIN_` constant. Without a map, all
// is ground. Obstacles are ignored. For a game's own kind of terrain, it returns the built-in kind
// that it is like.
ss_status ss_view_terrain(struct ss_view view, int32_t x, int32_t y, uint8_t *terrain);

// Adds a kind of order. It goes in the same queue as a unit's other orders. An `rts.order` of the
// kind `custom` names it by `ss_key(name)`. `row` is null, or `size` bytes of the type
// `rts.custom_orders`.
//
// Each callback's `order` is an `rts.order`, and only `update` is required. `refusal` returns an
// `SS_RTS_REFUSAL_`, and for a player's command has that player's view. `update` runs on each tick,
// may change the order's target, point and distance, and returns an `SS_RTS_PROGRESS_`. Each
// `start` is followed by one `end`, which is told the last progress.
ss_status ss_builder_order_kind(struct ss_builder *builder,
                                const char *name,
                                const void *row,
                                size_t size,
                                uint64_t (*refusal)(void *user,
                                                    struct ss_view view,
                                                    struct ss_entity unit,
                                                    const void *order),
                                void (*start)(void *user,
                                              struct ss_tick *tick,
                                              struct ss_entity unit,
                                              const void *order),
                                uint32_t (*update)(void *user,
                                                   struct ss_tick *tick,
                                                   struct ss_entity unit,
                                                   void *order),
                                void (*end)(void *user,
                                            struct ss_tick *tick,
                                            struct ss_entity unit,
                                            const void *order,
                                            uint32_t outcome),
                                const struct ss_user *user);

// Walks a unit that has an order until its edge is within `distance` of `target`, or else of `point`,
// without changing its queue. Call it on each tick. `progress` gets an `SS_RTS_APPROACH_`.
ss_status ss_tick_approach(struct ss_tick *tick,
                           struct ss_entity unit,
                           struct ss_entity target,
                           struct ss_vector2 point,
                           int64_t distance,
                           uint32_t *progress);

// Adds a formation of any shape. `row` is null, or `size` bytes of the type `rts.formations`.
// `layout` gets a group's units from the front rank to the last, and may change each one's offset
// from the order's point: `x` metres ahead and `y` to the side.
ss_status ss_builder_formation(struct ss_builder *builder,
                               const char *name,
                               const void *row,
                               size_t size,
                               void (*layout)(void *user,
                                              struct ss_view view,
                                              const struct ss_entity *units,
                                              struct ss_vector2 *offsets,
                                              size_t count),
                               const struct ss_user *user);

// Where each of `count` units would go if it were given `order`, which is `size` bytes of the type
// `rts.order`. `has_place` tells for each unit whether `places` has one for it; it may be null.
ss_status ss_view_preview_places(struct ss_view view,
                                 const void *order,
                                 size_t size,
                                 const struct ss_entity *units,
                                 size_t count,
                                 struct ss_vector2 *places,
                                 bool *has_place);

// Adds an effect with code of the game's own. `row` is null, or `size` bytes of the type
// `rts.effects`. `handler` runs after the effect that `row` describes, and gets an `rts.effect`
// and the affected units.
ss_status ss_builder_effect(struct ss_builder *builder,
                            const char *name,
                            const void *row,
                            size_t size,
                            void (*handler)(void *user,
                                            struct ss_tick *tick,
                                            const void *impact,
                                            const struct ss_entity *units,
                                            size_t unit_count),
                            const struct ss_user *user);

// Applies an effect without an ability. `impact` points to `size` bytes of the type `rts.effect`.
// Gives `SS_ABSENT` if the table `rts.effects` has no such row.
ss_status ss_tick_apply_effect(struct ss_tick *tick, const void *impact, size_t size);

// Whether someone on the ground at `from` has a clear line of sight to `to`. The line is blocked
// by ground above eye level, and by terrain or a building that blocks sight, unless either point
// is inside it.
ss_status ss_view_line_of_sight(struct ss_view view,
                                struct ss_vector2 from,
                                struct ss_vector2 to,
                                bool *is_clear);

// The shortest path for a unit of `radius`, smoothed to straight lines. It starts at `from`, or at
// the nearest point at which the unit fits. It ends at `to`, or at the nearest point that the unit
// can reach. `count` gets how many points it has; if that is more than `capacity`, call again with
// enough room. `is_complete`, if not null, gets whether it ends at `to`. Returns `SS_ABSENT` if no
// ground is wide enough.
//
// A player's view goes round only the obstacles that the player sees or remembers. A parallel
// system must declare that it looks up `rts.obstacle`.
ss_status ss_view_find_path(struct ss_view view,
                            int64_t radius,
                            struct ss_vector2 from,
                            struct ss_vector2 to,
                            struct ss_vector2 *points,
                            size_t capacity,
                            size_t *count,
                            bool *is_complete);

// The route of a unit, from where it is to its destination, as far as its team knows a way.
// `count` gets how many points it has, which is 0 without a destination; if that is more than
// `capacity`, call again with enough room. A player's view knows only its own units' routes. A
// parallel system cannot ask.
ss_status ss_view_route(struct ss_view view,
                        struct ss_entity unit,
                        struct ss_vector2 *points,
                        size_t capacity,
                        size_t *count);

// `point` if a unit of `radius` is clear of walls and obstacles there, or else the nearest such
// point on the grid of cells. Otherwise as `ss_view_find_path`.
ss_status ss_view_nearest_free(struct ss_view view,
                               int64_t radius,
                               struct ss_vector2 point,
                               struct ss_vector2 *nearest);

// Whether a building could stand on `width` by `height` cells from column `x` of row `y`: all are
// walkable and none is under an obstacle. Otherwise as `ss_view_find_path`.
ss_status ss_view_is_free(struct ss_view view,
                          int32_t x,
                          int32_t y,
                          int32_t width,
                          int32_t height,
                          bool *is_free);

// The `ss_key` of the row of the table `rts.terrain` that covers the cell in column `x` of row `y`.
ss_status ss_view_terrain_kind(struct ss_view view, int32_t x, int32_t y, uint64_t *kind);

// The height of the ground at a point, in metres. It is interpolated between the cells' centres.
ss_status ss_view_ground_height(struct ss_view view, struct ss_vector2 point, int64_t *height);

// The factor that the terrain and the slope at a point apply to a unit's speed; 0 where it cannot
// stand. `movement` is the `ss_key` of a row of the table `rts.movement`, or 0 for a unit without
// a class. Gives `SS_ABSENT` if there is no such row. Obstacles do not count.
ss_status ss_view_speed_factor(struct ss_view view,
                               uint64_t movement,
                               struct ss_vector2 point,
                               int64_t *factor);

// Covers `width` by `height` cells from column `x` of row `y` with another kind of terrain, which
// is the `ss_key` of a row of the table `rts.terrain`. Gives `SS_ABSENT` if there is no such row,
// or none of the cells is on a map.
ss_status ss_tick_set_terrain(struct ss_tick *tick,
                              int32_t x,
                              int32_t y,
                              int32_t width,
                              int32_t height,
                              uint64_t kind);

// Flattens the same kind of area as `ss_tick_set_terrain` to a height of `metres`, from -4,096 to
// 4,096. Otherwise it behaves like that function.
ss_status ss_tick_set_ground_height(struct ss_tick *tick,
                                    int32_t x,
                                    int32_t y,
                                    int32_t width,
                                    int32_t height,
                                    int64_t metres);

// Adds the module `rts.triggers` unless the game has it. A scenario that has triggers does this
// itself.
ss_status ss_builder_install_triggers(struct ss_builder *builder);

// Loads a match's triggers from the bytes of a JSON file. They are checked against the game, and
// against the set-up's players and starting units. An error gives `SS_INVALID_CONFIG`, and a
// message that begins `path:line:column:`.
ss_status ss_setup_set_triggers(struct ss_setup *setup,
                                const struct ss_definition *definition,
                                const char *path,
                                const void *bytes,
                                size_t size);

// Lets triggers say `call game.heal(points: 5) on units`, where the type has the ID `game.heal`.
// `run` gets a value of that type, and the units: alive, distinct and in ascending order.
ss_status ss_builder_trigger_action(struct ss_builder *builder,
                                    const struct ss_type *type,
                                    void (*run)(void *user,
                                                struct ss_tick *tick,
                                                const void *fields,
                                                const struct ss_entity *units,
                                                size_t unit_count),
                                    const struct ss_user *user);

// Lets expressions say `game.threat(at: point)`, where the type has the ID `game.threat`. `run` gets
// a value of that type, and returns a raw 32.32 number.
ss_status ss_builder_trigger_function(struct ss_builder *builder,
                                      const struct ss_type *type,
                                      int64_t (*run)(void *user,
                                                     struct ss_view view,
                                                     const void *fields),
                                      const struct ss_user *user);

// Spawns a unit at `at`, or at the nearest point clear of walls. `unit_type` is the `ss_key` of a
// row of the table `units`. Gives `SS_ABSENT` if there is no such row, or no room.
ss_status ss_tick_spawn_unit(struct ss_tick *tick,
                             uint8_t owner,
                             uint64_t unit_type,
                             struct ss_vector2 at,
                             struct ss_entity *unit);

// Spawns up to `count` units on the connected ground nearest `at`, clear of walls and of units.
// `units` has room for `count` and gets them; `spawned` gets how many fitted. Either may be null.
ss_status ss_tick_spawn_units(struct ss_tick *tick,
                              uint8_t owner,
                              uint64_t unit_type,
                              struct ss_vector2 at,
                              uint32_t count,
                              struct ss_entity *units,
                              uint32_t *spawned);

// Gives `units` an order, as the command `rts.order` does. `order` points to `size` bytes of that
// type. Each unit that refuses it gets an `rts.order_refused` event.
ss_status ss_tick_give_order(struct ss_tick *tick,
                             const struct ss_entity *units,
                             size_t count,
                             const void *order,
                             size_t size);

// Puts a modifier on a unit, or on all of a player's or the world's units, present and future.
// `modifier` points to `size` bytes of the type `rts.modifier`. Returns `SS_ABSENT` for an entity
// that is not a unit, and `SS_UNKNOWN_PLAYER` for a player without a seat.
ss_status ss_tick_add_modifier(struct ss_tick *tick,
                               struct ss_subject subject,
                               const void *modifier,
                               size_t size);

// Takes every modifier of `source` off a unit, a player or the world.
ss_status ss_tick_remove_modifiers(struct ss_tick *tick,
                                   struct ss_subject subject,
                                   uint64_t source);

// The place that a unit is on its way to; `SS_ABSENT` if it has none. A parallel system
// must have an `SS_ACCESS_LOOKUP` term for a type with the ID `rts.journey`, which needs no fields.
ss_status ss_view_destination(struct ss_view view, struct ss_entity unit, struct ss_vector2 *place);

// Whether a player's team sees a point. Player 0 sees all, as does everyone in a match without
// fog. A player's view answers false for other teams.
ss_status ss_view_sees_point(struct ss_view view,
                             uint8_t player,
                             struct ss_vector2 point,
                             bool *answer);

// Whether a player has ever seen a point. Otherwise as `ss_view_sees_point`.
ss_status ss_view_has_explored(struct ss_view view,
                               uint8_t player,
                               struct ss_vector2 point,
                               bool *answer);

// Whether a live entity is shown to a player: it is an ally's, or its position or any part of its
// obstacle is seen. Otherwise as `ss_view_sees_point`, and a parallel system must be able to
// read transforms and `rts.obstacle`; for a cloaked entity, `rts.detected` too.
ss_status ss_view_sees_entity(struct ss_view view,
                              uint8_t player,
                              struct ss_entity entity,
                              bool *answer);

// The `SS_FOG_` at any point, also beyond the texture, for the frame's player. A null frame has
// explored nothing.
uint8_t ss_frame_fog_at(const struct ss_frame *frame, struct ss_vector2 point);

// The buffer's contents, valid until it is freed.
ss_status ss_bytes_span(const struct ss_bytes *bytes, struct ss_span *span);

// Frees bytes.
void ss_bytes_free(struct ss_bytes *bytes);

// Copies the state. Compressing and writing it, which take longer, can be left to another thread.
ss_status ss_sim_save(const struct ss_sim *sim, struct ss_saved_snapshot **saved);

// Loads the match in `saved`. If that fails, nothing changes.
//
// The games may differ in source digests and in the library's revisions. Any other difference gives
// `SS_MISMATCH`, unless `migrate` asks for values to be carried over by ID and field name.
// `report`, which may be null, gets a line of text for each difference and each loss.
ss_status ss_sim_load(struct ss_sim *sim,
                      const struct ss_saved_snapshot *saved,
                      bool migrate,
                      struct ss_bytes **report);

// Creates a simulation from the match in `saved`, whose game may differ as for `ss_sim_load`
// without `migrate`.
ss_status ss_sim_new_from_saved(const struct ss_definition *definition,
                                const struct ss_saved_snapshot *saved,
                                struct ss_sim **sim);

// Returns to tick 0 of this match, exactly. Viewers, threads and the profiler stay.
ss_status ss_sim_reset(struct ss_sim *sim);

// Compressed and checksummed. Equal states give equal bytes, on every machine.
ss_status ss_saved_snapshot_to_bytes(const struct ss_saved_snapshot *saved,
                                     struct ss_bytes **bytes);

// Reads and validates a snapshot from bytes, which may be untrusted.
ss_status ss_saved_snapshot_from_bytes(const void *bytes,
                                       size_t size,
                                       struct ss_saved_snapshot **saved);

// Writes the file atomically, even if the process or the machine dies meanwhile. Returns `SS_IO`
// if the file holds anything but a snapshot.
ss_status ss_saved_snapshot_write_file(const struct ss_saved_snapshot *saved, const char *path);

// Reads and checks a snapshot's file.
ss_status ss_saved_snapshot_read_file(const char *path, struct ss_saved_snapshot **saved);

// The tick after which it was taken.
uint32_t ss_saved_snapshot_tick(const struct ss_saved_snapshot *saved);

// The manifest of the game that saved it. The bytes live as long as the snapshot.
ss_status ss_saved_snapshot_manifest(const struct ss_saved_snapshot *saved, struct ss_span *bytes);

// Frees a saved snapshot.
void ss_saved_snapshot_free(struct ss_saved_snapshot *saved);

// Reads a scenario of at most 16 MiB. `path` names it in errors, and the files that it names are
// relative to that path.
ss_status ss_scenario_parse(const char *path,
                            const void *bytes,
                            size_t size,
                            struct ss_scenario **scenario);

// Frees a scenario. Plans that were made from it stay valid.
void ss_scenario_free(struct ss_scenario *scenario);

// Lets the scenario use the modules of a game whose keys name files, such as `scripts`. Call it
// before `ss_scenario_configure`, and then supply the files that the scenario needs.
ss_status ss_scenario_use_modules_of(struct ss_scenario *scenario, struct ss_builder *builder);

// The path of the next file that the scenario needs, or null once it has them all. The pointer is
// valid until that file is supplied.
const char *ss_scenario_needed_file(const struct ss_scenario *scenario);

// Supplies the contents of the file that `ss_scenario_needed_file` names.
ss_status ss_scenario_give_file(struct ss_scenario *scenario, const void *bytes, size_t size);

// Reports that a needed file cannot be read. It always fails, with an error that points at the key
// that names the file.
ss_status ss_scenario_file_error(const struct ss_scenario *scenario, const char *cause);

// The tick on which the match ends; `SS_ABSENT` if the file does not say.
ss_status ss_scenario_ticks(const struct ss_scenario *scenario, uint32_t *ticks);

// The name of one of the scenario's groups, in the order of its entries; null past the last. It is
// valid until a file is given to the scenario, or that is freed.
const char *ss_scenario_group(const struct ss_scenario *scenario, size_t index);

// The living units of a scenario's group, whoever owns them, in entity order. `units` gets the first
// `capacity` of them, and `count` how many there are.
ss_status ss_view_units_in_group(struct ss_view view,
                                 const char *name,
                                 struct ss_entity *units,
                                 size_t capacity,
                                 size_t *count);

// Replaces the file's seed in later plans.
ss_status ss_scenario_set_seed(struct ss_scenario *scenario, uint64_t seed);

// Applies the scenario's settings and content to a game, and installs the strategy modules if the
// scenario needs them. Call it after the game's own declarations. It refuses a key that neither
// those modules nor the game know.
ss_status ss_scenario_configure(const struct ss_scenario *scenario, struct ss_builder *builder);

// `ss_builder_freeze` for a game that the scenario has configured. An error that one of the
// scenario's values caused points at that value.
ss_status ss_scenario_freeze(const struct ss_scenario *scenario,
                             struct ss_builder *builder,
                             struct ss_definition **definition);

// Checks the rest of the file against the game that it configured.
ss_status ss_scenario_plan(const struct ss_scenario *scenario,
                           const struct ss_definition *definition,
                           struct ss_plan **plan);

// One of the warnings about entries that have no effect, such as an order after the scenario's
// `ticks`; null past the last. It begins `file:line:column:`, and lives as long as the plan.
const char *ss_plan_warning(const struct ss_plan *plan, size_t index);

// Frees a plan.
void ss_plan_free(struct ss_plan *plan);

// A copy of the seed, seats, map and starting units, to add to or to send. Free it when done.
ss_status ss_plan_setup(const struct ss_plan *plan, struct ss_setup **setup);

// `ss_sim_new` with the plan's game and set-up. If units find no room, the error points at their
// entry.
ss_status ss_plan_start(const struct ss_plan *plan, struct ss_sim **sim);

// Submits what every player and bot does on the simulation's next tick. Call it before each step.
ss_status ss_plan_submit(const struct ss_plan *plan, struct ss_sim *sim);

// Adds a top-level key to this game's scenarios. `json_schema` describes its value, for editors.
// Keys are read in the order of their names, after the library's.
//
// `configure` reads the value before the game is frozen, to give the builder settings or content;
// it must neither freeze nor free that. `plan` reads it for each match. Either may be null.
ss_status ss_builder_scenario_key(struct ss_builder *builder,
                                  const char *name,
                                  const char *json_schema,
                                  void (*configure)(void *user,
                                                    struct ss_node value,
                                                    struct ss_builder *builder),
                                  void (*plan)(void *user,
                                               struct ss_node value,
                                               struct ss_plan_draft *plan),
                                  const struct ss_user *user);

// Adds a key whose `[NAME.row]` is short for `[content.TABLE.row]`.
ss_status ss_builder_scenario_table(struct ss_builder *builder,
                                    const char *name,
                                    const char *table);

// How many seats the match has.
uint8_t ss_plan_draft_player_count(struct ss_plan_draft *plan);

// Sets the rows of one part of the match's set-up, replacing any earlier ones.
ss_status ss_plan_draft_set_part(struct ss_plan_draft *plan,
                                 const struct ss_type *type,
                                 const void *rows,
                                 size_t count);

// Schedules a command. The table `entry` supplies the `player`, the `tick` and optionally a
// `group`, whose units become the command's actors.
ss_status ss_plan_draft_command(struct ss_plan_draft *plan,
                                struct ss_node entry,
                                const struct ss_type *type,
                                const void *payload);

// Its key, as bytes without a final zero. The elements of a list share the list's.
ss_status ss_node_key(struct ss_node node, struct ss_span *key);

// A string, `true` or `false`, or a number as its digits, as bytes without a final zero.
ss_status ss_node_text(struct ss_node node, struct ss_span *text);

// Reads the node into `value`, which has `size` bytes. Its type is written as in an `ss_field`.
// The fields of a struct that the file leaves out keep their values.
ss_status ss_node_read(struct ss_node node, const char *type, void *value, size_t size);

// One table of a `[[key]]` array, or an element of any list; `SS_ABSENT` past the last.
ss_status ss_node_entry(struct ss_node node, size_t index, struct ss_node *entry);

// One value of a table; `SS_ABSENT` past the last.
ss_status ss_node_member(struct ss_node node, size_t index, struct ss_node *member);

// The member of a table that has this key. A missing key is an error in the scenario if
// `is_required`, and otherwise gives `SS_ABSENT`.
ss_status ss_node_get(struct ss_node node,
                      const char *key,
                      bool is_required,
                      struct ss_node *member);

// Reports an error if the table has a key other than these `count`.
ss_status ss_node_allow_only(struct ss_node node, const char *const *keys, size_t count);

// Reports an error at this value, for which the scenario will be refused.
ss_status ss_node_fail(struct ss_node node, const char *cause);

// Adds the module `sim.scripts` and the triggers module, unless the game has them. Scripts may do
// what triggers may, and nothing else until the game allows it.
ss_status ss_builder_install_scripts(struct ss_builder *builder);

// Lets scripts write the components, singletons and lists, and emit the events, whose IDs match
// `pattern`: an ID, or a prefix followed by a star. A prefix never matches the library's own
// types.
ss_status ss_builder_allow_script_writes(struct ss_builder *builder, const char *pattern);

// Lets scripts submit, for any player, the commands whose IDs match `pattern`: an ID, or a prefix
// followed by a star.
ss_status ss_builder_allow_script_commands(struct ss_builder *builder, const char *pattern);

// Sets a match's scripts, in this order. If one is refused, the result is `SS_INVALID_CONFIG` and
// the set-up is unchanged.
ss_status ss_setup_set_scripts(struct ss_setup *setup,
                               const struct ss_definition *definition,
                               const struct ss_script *scripts,
                               size_t count);

// Replaces the match's scripts with those of `setup`, unless they are the same. Only the old
// scripts' storage is kept. Each script's top level runs again, and then each `onLoad`. If one
// fails, the result is `SS_MISMATCH` and nothing changes. `report`, which may be null, gets their
// log.
ss_status ss_sim_migrate_scripts(struct ss_sim *sim,
                                 const struct ss_setup *setup,
                                 struct ss_bytes **report);

// What scripts logged in the last tick, and their faults, one on each line. A player's view shows
// none.
ss_status ss_view_script_log(struct ss_view view, struct ss_bytes **text);

// A line for each key of the scripts' storage, each callback's work and each recent fault. A
// player's view shows none.
ss_status ss_view_script_report(struct ss_view view, struct ss_bytes **text);

// Declares a setting.
ss_status ss_builder_setting(struct ss_builder *builder, const struct ss_setting_options *options);

// Overrides a setting or a field of content (`units.rifle.speed`). It may be declared before or
// after this call. Freezing checks the ID and the value.
ss_status ss_builder_set(struct ss_builder *builder, const char *id, const char *value);

// Adds a row to a declared content table. Its reference is `ss_key(name)`.
ss_status ss_builder_row(struct ss_builder *builder,
                         const struct ss_type *type,
                         const char *name,
                         const void *row);

// Refuses any row of a table whose number at `field` is outside these decimals.
ss_status ss_builder_limit(struct ss_builder *builder,
                           const char *table,
                           const char *field,
                           const char *low,
                           const char *high);

// A match of at most 16 players, without teams.
ss_status ss_setup_new(uint64_t seed, uint8_t players, struct ss_setup **setup);

// Frees a set-up.
void ss_setup_free(struct ss_setup *setup);

// Changes the seed.
ss_status ss_setup_set_seed(struct ss_setup *setup, uint64_t seed);

// Puts a player in a team. Zero is no team.
ss_status ss_setup_set_team(struct ss_setup *setup, uint8_t player, uint8_t team);

// Gives a player a value of the game's seat type.
ss_status ss_setup_set_seat(struct ss_setup *setup, uint8_t player, const void *value, size_t size);

// The same with the value's type, whose fields `ss_sim_new` compares with the game's seat type.
ss_status ss_setup_set_typed_seat(struct ss_setup *setup,
                                  uint8_t player,
                                  const struct ss_type *type,
                                  const void *value);

// Sets the rows of one part.
ss_status ss_setup_set_part(struct ss_setup *setup,
                            const struct ss_type *type,
                            const void *rows,
                            size_t count);

// Starts a match: runs the start systems, which produce tick 0.
ss_status ss_sim_new(const struct ss_definition *definition,
                     const struct ss_setup *setup,
                     struct ss_sim **sim);

// Frees a simulation, unless it is in use.
void ss_sim_free(struct ss_sim *sim);

// Queues a command for the next step. `sequence`, which may be null, gets its number.
ss_status ss_sim_submit(struct ss_sim *sim,
                        uint8_t player,
                        const struct ss_type *type,
                        const void *payload,
                        const struct ss_entity *entities,
                        size_t entity_count,
                        uint32_t *sequence);

// Sets a player's held input from the next step on.
ss_status ss_sim_hold(struct ss_sim *sim,
                      uint8_t player,
                      const struct ss_type *type,
                      const void *input);

// Makes a player leave or return on the next step. Systems and frames get the event
// `sim.presence_changed`, whose payload is the one byte `presence`.
ss_status ss_sim_set_presence(struct ss_sim *sim, uint8_t player, uint8_t presence);

// Runs the next tick with what has been submitted.
ss_status ss_sim_step(struct ss_sim *sim);

// The hash of all state. Peers that are in step have the same one on every tick.
ss_status ss_sim_hash(const struct ss_sim *sim, uint64_t *hash);

// Preallocates room for this many entities with every component. It changes no result.
ss_status ss_sim_reserve(struct ss_sim *sim, size_t entities);

// Copies the state.
ss_status ss_sim_snapshot(const struct ss_sim *sim, struct ss_snapshot **snapshot);

// Copies the state over an earlier snapshot of this game, reusing its memory.
ss_status ss_sim_snapshot_into(const struct ss_sim *sim, struct ss_snapshot *snapshot);

// Restores the state in `snapshot`, and drops any input that is queued. If it fails, nothing
// changes.
ss_status ss_sim_restore(struct ss_sim *sim, const struct ss_snapshot *snapshot);

// Frees a snapshot.
void ss_snapshot_free(struct ss_snapshot *snapshot);

// Finds the live entities in a circle, in ascending order. `count` gets how many there are; if that
// is more than `capacity`, call again with enough room.
ss_status ss_view_find_in_circle(struct ss_view view,
                                 struct ss_vector2 center,
                                 int64_t radius,
                                 struct ss_neighbor *found,
                                 size_t capacity,
                                 size_t *count);

// Like `ss_view_find_in_circle`, for a box with its edges.
ss_status ss_view_find_in_box(struct ss_view view,
                              struct ss_vector2 low,
                              struct ss_vector2 high,
                              struct ss_neighbor *found,
                              size_t capacity,
                              size_t *count);

// The nearest entity within `radius` that `accept`, if not null, accepts. If several are equally
// near, the lowest entity wins.
ss_status ss_view_nearest(struct ss_view view,
                          struct ss_vector2 center,
                          int64_t radius,
                          bool (*accept)(void *user, const struct ss_neighbor *neighbor),
                          void *user,
                          struct ss_neighbor *nearest);

// Sends a message to an entity, or with a null target to the handler alone.
ss_status ss_step_send(struct ss_step step,
                       struct ss_entity target,
                       const struct ss_type *type,
                       const void *message);

// Emits an event.
ss_status ss_step_emit(struct ss_step step,
                       struct ss_subject subject,
                       const struct ss_type *type,
                       const void *event);

// Spawns an entity with these components.
ss_status ss_step_spawn(struct ss_step step,
                        uint8_t owner,
                        const struct ss_component *components,
                        size_t count);

// Adds a component to any entity, or replaces it.
ss_status ss_step_add(struct ss_step step,
                      struct ss_entity entity,
                      const struct ss_type *type,
                      const void *value);

// Removes a component from any entity.
ss_status ss_step_remove(struct ss_step step, struct ss_entity entity, const struct ss_type *type);

// Destroys any entity.
ss_status ss_step_destroy(struct ss_step step, struct ss_entity entity);

// Tells frames not to interpolate this tick's change to this entity's transform.
ss_status ss_step_teleport(struct ss_step step);

// Edits this entity's list, at once. `list`, which may be null, gets the result.
ss_status ss_step_edit_list(struct ss_step step,
                            const struct ss_type *type,
                            struct ss_splice splice,
                            struct ss_list *list);

// This entity's own random numbers for this system and tick, valid until the next row. `stream` is
// 0, or the key of any ID for an independent generator; an entity can use 16.
ss_status ss_step_random(struct ss_step step, uint64_t stream, struct ss_random **random);

// Adds a serial system, which may read and write any state.
ss_status ss_builder_system(struct ss_builder *builder,
                            const struct ss_system_options *options,
                            void (*run)(void *user, struct ss_tick *tick),
                            const struct ss_user *user);

// Adds a system that is called, on any thread, for batches of the entities that match its terms.
ss_status ss_builder_parallel_system(struct ss_builder *builder,
                                     const struct ss_system_options *options,
                                     void (*run)(void *user, const struct ss_batch *batch),
                                     const struct ss_user *user);

// A new entity without components, usable at once. `owner` is a player, or 0 for nobody.
ss_status ss_tick_spawn(struct ss_tick *tick, uint8_t owner, struct ss_entity *entity);

// Destroys a live entity. Loops skip it from now on; it stays readable until the tick ends.
ss_status ss_tick_destroy(struct ss_tick *tick, struct ss_entity entity);

// Gives a live entity to another player, or to nobody.
ss_status ss_tick_set_owner(struct ss_tick *tick, struct ss_entity entity, uint8_t owner);

// Moves a player to another team.
ss_status ss_tick_set_team(struct ss_tick *tick, uint8_t player, uint8_t team);

// Adds a component, or replaces it. `added`, which may be null, gets a pointer to the stored
// component.
ss_status ss_tick_add(struct ss_tick *tick,
                      struct ss_entity entity,
                      const struct ss_type *type,
                      const void *value,
                      void **added);

// Removes a component.
ss_status ss_tick_remove(struct ss_tick *tick, struct ss_entity entity, const struct ss_type *type);

// An entity's component, to be changed.
ss_status ss_tick_get(struct ss_tick *tick,
                      struct ss_entity entity,
                      const struct ss_type *type,
                      void **value);

// A singleton of the world or of a player, to be changed.
ss_status ss_tick_singleton(struct ss_tick *tick,
                            struct ss_subject subject,
                            const struct ss_type *type,
                            void **value);

// Like `ss_view_each`, but `visit` may change anything. The loop skips entities that started
// matching after it began, and those that have stopped matching. `visit` is given `tick` itself,
// and whatever came from that before the loop, such as a view, stays valid inside it.
ss_status ss_tick_each(struct ss_tick *tick,
                       const struct ss_type *const *types,
                       size_t count,
                       bool (*visit)(void *user,
                                     struct ss_tick *tick,
                                     struct ss_entity entity,
                                     void *const *components),
                       void *user);

// Emits an event, for later systems in this tick and for the frames of players in its audience.
ss_status ss_tick_emit(struct ss_tick *tick,
                       struct ss_subject subject,
                       const struct ss_type *type,
                       const void *event);

// Delivers `message` in `delay_ticks` ticks (at least 1), and then every `period_ticks` unless
// that is zero. The timer ends if `target` has been destroyed when it fires. `target` may be null.
// `timer`, which may be null, gets a handle that can be kept in a `u64` field.
ss_status ss_tick_start_timer(struct ss_tick *tick,
                              struct ss_entity target,
                              const struct ss_type *type,
                              const void *message,
                              uint32_t delay_ticks,
                              uint32_t period_ticks,
                              uint64_t *timer);

// Stops a timer; `SS_ABSENT` if it was not running.
ss_status ss_tick_cancel_timer(struct ss_tick *tick, uint64_t timer);

// The declared stream of random numbers whose ID has the key `stream`, or with 0 the world's.
ss_status ss_tick_random(struct ss_tick *tick, uint64_t stream, struct ss_random **random);

// Tells frames not to interpolate this tick's change to the entity's transform.
ss_status ss_tick_teleport(struct ss_tick *tick, struct ss_entity entity);

// The key of a stable ID or of a row's name: its 64-bit FNV-1a hash. Zero for null.
uint64_t ss_key(const char *id);

// Reads a simulation between its steps.
struct ss_view ss_sim_view(const struct ss_sim *sim);

// Reads a client's confirmed world, or gives `SS_ABSENT` until it has one. The view is valid as
// long as the client, and the pointers that it gives until the next call that changes the client.
struct ss_view ss_client_view(const struct ss_client *client);

// Reads the world from a serial system or a handler.
struct ss_view ss_tick_view(const struct ss_tick *tick);

// The same world, limited to what `player` sees. Called on another player's view, it returns a
// null view.
struct ss_view ss_view_seen_by(struct ss_view view, uint8_t player);

// Stops the match once the running system returns: the step gives `SS_FAILED` with this message.
// From any other callback it fails the call that led to the callback.
ss_status ss_view_fail(struct ss_view view, const char *message);

// The tick that is running, or that ran last.
uint32_t ss_view_tick(struct ss_view view);

// Ticks in a second.
uint32_t ss_view_tick_rate(struct ss_view view);

// Seconds in a tick, as a 32.32 number.
int64_t ss_view_dt(struct ss_view view);

// How many players have a seat. They are numbered from 1.
uint8_t ss_view_player_count(struct ss_view view);

// A player's team; zero for none.
uint8_t ss_view_team(struct ss_view view, uint8_t player);

// A player's `SS_PRESENCE_`. One without a seat counts as dropped.
uint8_t ss_view_presence(struct ss_view view, uint8_t player);

// How many live entities the view shows.
size_t ss_view_entity_count(struct ss_view view);

// The setting whose ID has this key. Local settings cannot be read through a view.
ss_status ss_view_setting(struct ss_view view, uint64_t key, struct ss_setting_value *value);

// Opens a viewer for a player, or with 0 for an observer who sees everything. It keeps at most
// `event_capacity` events between frames, and counts those that it drops.
ss_status ss_sim_open_viewer(struct ss_sim *sim,
                             uint8_t player,
                             size_t event_capacity,
                             uint32_t *viewer);

// Closes a viewer. Its frames stay valid.
ss_status ss_sim_close_viewer(struct ss_sim *sim, uint32_t viewer);

// What a viewer sees now, and what has happened since its last frame.
ss_status ss_sim_take_frame(struct ss_sim *sim, uint32_t viewer, struct ss_frame **frame);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* SAMESTEP_H */

#include "samestep/helpers.h"
