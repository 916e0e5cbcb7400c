//! Sound sequences, which give the random calls something to work on.

use std::ffi::CStr;
use std::mem::MaybeUninit;

use samestep_ffi::ss_status::{self, SS_OK};
use samestep_ffi::*;

use super::Driver;
use super::calls::call;
use super::structs::TYPES;

pub(super) const MAP: &[u8] = b"type octile\nheight 3\nwidth 7\nmap\n...@...\n...@...\n.......";
pub(super) const TRIGGERS: &[u8] =
    br#"{"trigger": [{"name": "a", "on": "tick", "do": "message tick"}]}"#;
pub(super) const SCENARIO: &[u8] = b"map = 'a.map'\nplayers = 2\nticks = 9
units.scout = { speed = 4, sight = 2 }
spawn = [{ player = 1, unit = 'scout', count = 3, at = [1, 1] }]
order = [{ tick = 1, player = 1, move = [6, 1] }]
variables.gold = 1";

const FIRST_CONNECTION: u64 = 1;

macro_rules! must {
    ($($call:expr;)+) => {$(assert_eq!($call, SS_OK, stringify!($call));)+};
}

impl Driver {
    /// Goes as far as `depth` says: nothing, a builder, a match, or a match on a network too.
    pub(super) fn open(&self, depth: u8) {
        let (has_units, depth) = (depth % 2 == 1, depth / 2 % 8);
        self.is_careful.set(true);
        // SAFETY: the driver's arguments are as the header asks.
        unsafe {
            if depth >= 1 {
                self.declare_game();
            }
            if depth >= 3 {
                self.start_match(has_units);
            }
            if depth >= 6 {
                self.join_match();
            }
        }
        self.is_careful.set(false);
        self.tidy();
    }

    unsafe fn declare_game(&self) {
        let [a, b, tag, ..] = TYPES.map(|ty| self.described(ty));
        let terms = [(a, SS_ACCESS_WRITE), (b, SS_ACCESS_EDIT_LIST), (a, SS_ACCESS_EDIT_LIST)];
        let terms = terms.map(|(ty, access)| ss_term { r#type: ty.unwrap(), access });
        // SAFETY: as above.
        unsafe {
            must!(ss_builder_new(SS_ABI_VERSION, self.made()););
            for role in [SS_ROLE_COMPONENT, SS_ROLE_LIST, SS_ROLE_SINGLETON, SS_ROLE_EVENT] {
                must!(ss_builder_declare(self.it(), a, role, SS_AUDIENCE_ALL););
            }
            for (ty, role) in [
                (a, SS_ROLE_TABLE),
                (a, SS_ROLE_SEAT),
                (a, SS_ROLE_SETUP_PART),
                (b, SS_ROLE_INPUT),
                (b, SS_ROLE_COMPONENT),
                (b, SS_ROLE_LIST),
                (tag, SS_ROLE_COMPONENT),
            ] {
                must!(ss_builder_declare(self.it(), ty, role, SS_AUDIENCE_NONE););
            }
            let serial = ss_system_options { id: c"t.run".as_ptr(), phase: 0, ..*self.system() };
            let start =
                ss_system_options { id: c"t.start".as_ptr(), phase: SS_PHASE_START, ..serial };
            let (id, terms) = (c"t.move".as_ptr(), terms.as_ptr());
            let parallel = ss_system_options { id, terms, term_count: 3, ..serial };
            must! {
                ss_builder_row(self.it(), a, c"scout".as_ptr(), [0_u64].as_ptr().cast());
                ss_builder_spatial_index(self.it());
                ss_builder_install_physics(self.it());
                ss_builder_random_stream(self.it(), c"t.gold".as_ptr());
                ss_builder_system(self.it(), &serial, self.on_tick(), self.user());
                ss_builder_system(self.it(), &start, Some(populate), self.user());
                ss_builder_parallel_system(self.it(), &parallel, self.on_batch(), self.user());
                ss_builder_bot(self.it(), self.bot(), self.on_new_bot(), self.on_turn(), self.user());
                call!(self, ss_builder_cache(it, text, flag, on_new_cache, user));
                call!(self, ss_builder_frame_buffer(it, text, on_buffer, user));
                call!(self, ss_builder_drawing(it, text, on_draw, user));
                call!(self, ss_builder_on_command(it, ty, on_command, user));
                call!(self, ss_builder_on_message(it, ty, on_message, user));
            }
        }
    }

    unsafe fn start_match(&self, has_units: bool) {
        let [scenario, map] = [SCENARIO, MAP].map(|file| file.as_ptr().cast());
        // SAFETY: as above.
        unsafe {
            if has_units {
                must! {
                    ss_scenario_parse(c"a".as_ptr(), scenario, SCENARIO.len(), self.made());
                    ss_scenario_give_file(self.it(), map, MAP.len());
                    call!(self, ss_scenario_configure(it, it));
                    call!(self, ss_builder_freeze(it, made));
                    call!(self, ss_scenario_plan(it, it, made));
                    call!(self, ss_plan_setup(it, made));
                }
            } else {
                must!(call!(self, ss_builder_freeze(it, made)); ss_setup_new(7, 2, self.made()););
            }
            must! {
                call!(self, ss_sim_new(it, it, made));
                call!(self, ss_sim_open_viewer(it, n, n, out));
                call!(self, ss_recorder_new(it, on_append, user, made));
                self.play();
                call!(self, ss_sim_snapshot(it, made));
                call!(self, ss_sim_save(it, made));
                call!(self, ss_saved_snapshot_to_bytes(it, made));
                self.keep(|span| ss_bytes_span(self.it(), span));
                ss_sim_take_frame(self.it(), 1, self.made());
            }
            let replay = self.files.borrow()[1].clone();
            must!(ss_replay_from_bytes(replay.as_ptr().cast(), replay.len(), self.made()););
        }
    }

    unsafe fn join_match(&self) {
        // SAFETY: as above.
        unsafe {
            must!(call!(self, ss_authority_new(secret, length, authority, made)););
            for _ in 0..2 {
                must! {
                    call!(self, ss_client_new(now, it, client, made));
                    call!(self, ss_authority_connect(it, now, out));
                }
            }
        }
        for _ in 0..4 {
            must!(self.carry_packets(););
        }
    }

    /// A step that is recorded.
    pub(super) fn play(&self) -> ss_status {
        // SAFETY: as above.
        unsafe {
            call!(self, ss_sim_step(it));
            call!(self, ss_recorder_record(it, it))
        }
    }

    /// A scenario is given its map.
    pub(super) fn load_scenario(&self) -> ss_status {
        // SAFETY: as above.
        unsafe {
            ss_scenario_parse(c"a".as_ptr(), SCENARIO.as_ptr().cast(), SCENARIO.len(), self.made());
            ss_scenario_give_file(self.it(), MAP.as_ptr().cast(), MAP.len())
        }
    }

    pub(super) fn limit_field(&self) -> ss_status {
        let [table, field, low, high] = [c"t.a", c"x", c"-0.5", c"3"].map(CStr::as_ptr);
        // SAFETY: as above.
        unsafe { ss_builder_limit(self.it(), table, field, low, high) }
    }

    /// The game's own type of input.
    pub(super) fn hold_input(&self) -> ss_status {
        // SAFETY: as above.
        unsafe { ss_client_hold(self.it(), self.n(), self.described(TYPES[1]), self.value()) }
    }

    pub(super) fn record_client(&self) -> ss_status {
        // SAFETY: as above.
        unsafe {
            call!(self, ss_client_recorder_new(it, path, made));
            call!(self, ss_client_recorder_record(it, it))
        }
    }

    /// Keeps the bytes that a call gives, to pass them to later ones.
    pub(super) fn keep(
        &self,
        call: impl FnOnce(Option<&mut MaybeUninit<ss_span>>) -> ss_status,
    ) -> ss_status {
        let mut span = MaybeUninit::uninit();
        let status = call(Some(&mut span));
        if status == SS_OK {
            // SAFETY: the library has written a span of bytes.
            let ss_span { data, count } = unsafe { span.assume_init() };
            // SAFETY: as above.
            self.files.borrow_mut()[0] =
                unsafe { std::slice::from_raw_parts(data.cast(), count) }.into();
        }
        status
    }

    /// A frame of every client and of the authority, whose first connections they are taken to be.
    pub(super) fn carry_packets(&self) -> ss_status {
        self.now_us.update(|now| now + 50_000);
        let (now, authority) = (self.now_us.get(), self.it::<*mut ss_authority>());
        let clients: Vec<_> = self.all::<ss_client>().into_iter().rev().collect();
        let mut packet = MaybeUninit::uninit();
        // SAFETY: as above, and a packet is read only once it has been written.
        unsafe {
            for (&client, connection) in clients.iter().zip(FIRST_CONNECTION..) {
                ss_client_step(client, now, Some(&mut MaybeUninit::uninit()));
                ss_client_update(client, now);
                while ss_client_poll_packet(client, Some(&mut packet)) == SS_OK {
                    let ss_packet { bytes: ss_span { data, count }, channel, .. } =
                        packet.assume_init();
                    ss_authority_receive(authority.as_mut(), now, connection, channel, data, count);
                }
            }
            let status = ss_authority_update(authority.as_mut(), now);
            while ss_authority_poll_packet(authority.as_mut(), Some(&mut packet)) == SS_OK {
                let ss_packet { bytes, channel, connection } = packet.assume_init();
                if let Some(&client) = clients.get((connection - FIRST_CONNECTION) as usize) {
                    ss_client_receive(client, now, channel, bytes.data, bytes.count);
                }
            }
            status
        }
    }
}

unsafe extern "C" fn populate(user: *mut std::ffi::c_void, tick: *mut ss_tick) {
    // SAFETY: the data is the driver, and the rest is as the header asks.
    unsafe {
        let driver = &*user.cast::<Driver>();
        for _ in 0..2 {
            let mut entity = MaybeUninit::zeroed();
            ss_tick_spawn(tick, 1, Some(&mut entity));
            for ty in [TYPES[0], TYPES[4]] {
                ss_tick_add(tick, entity.assume_init(), driver.described(ty), driver.value(), None);
            }
        }
        super::physics::add_character(driver, tick);
    }
}
