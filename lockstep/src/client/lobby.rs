//! From the hello to the first tick.

use samestep_core::{Kind, Player, Presence, SavedSnapshot, Seat, Setup, Simulation, Snapshot};

use super::{Client, World};
use crate::limits::MAX_STATE_BYTES;
use crate::wire::{Choice, Hello, Terms, ToAuthority, Up};
use crate::{ClientEvent, Origin, Reason};

fn failure(error: impl ToString) -> Reason {
    Reason::Simulation(error.to_string())
}

impl Client {
    /// Each seat's team and faction, and whether it is taken, player 1's first.
    pub fn seats(&self) -> &[(Seat, bool)] {
        &self.seats
    }

    /// The seats that this client holds.
    pub fn players(&self) -> impl Iterator<Item = Player> {
        self.own.keys().copied()
    }

    pub(super) fn hello(&self) -> Hello {
        let wanted = self.options.seats.iter().map(|claim| {
            let choice = claim.choice.clone().map(|seat| (seat.team, seat.data));
            (claim.player.0, claim.token, choice)
        });
        let owned =
            self.own.iter().map(|(player, seat)| (player.0, seat.token, seat.choice.clone()));
        Hello {
            manifest: self.definition.manifest().as_bytes().to_vec(),
            password: blake3::derive_key(
                "samestep match password",
                self.options.password.as_bytes(),
            ),
            claims: if self.own.is_empty() { wanted.collect() } else { owned.collect() },
            can_host: self.options.offer.is_some() && self.world.is_none(),
        }
    }

    pub(super) fn offer(&self) -> Result<ToAuthority, Reason> {
        let offer = self.options.offer.as_ref().ok_or(Reason::NoMatch)?;
        let (first_tick, surrendered, bytes) = match &offer.origin {
            Origin::Setup(setup) => (0, vec![false; setup.seats().len()], setup.to_bytes()),
            Origin::Snapshot(saved) => {
                let simulation = Simulation::from_snapshot(&self.load(saved)?);
                let view = simulation.view();
                let gave_up = |player| view.presence(player) == Presence::SURRENDERED;
                (saved.tick(), view.players().map(gave_up).collect(), saved.to_bytes())
            }
        };
        Reason::within(bytes.len(), MAX_STATE_BYTES, "the bytes in a set-up or snapshot")?;
        let terms = Terms {
            tick_rate: self.definition.tick_rate(),
            first_tick,
            pacing: offer.pacing,
            starts_when_full: offer.starts_when_full,
            heals: offer.heals,
            is_snapshot: matches!(offer.origin, Origin::Snapshot(_)),
            surrendered,
            idle_input: self.definition.input_schema().default_value().to_vec(),
        };
        Ok(ToAuthority::Offer(terms, bytes))
    }

    pub(super) fn load(&self, saved: &SavedSnapshot) -> Result<Snapshot, Reason> {
        Ok(saved.load(&self.definition).map_err(failure)?.snapshot)
    }

    pub(super) fn on_welcome(&mut self, terms: Terms, origin: &[u8]) -> Result<(), Reason> {
        let origin = match (origin, terms.is_snapshot) {
            ([], _) => Ok(None),
            (_, true) => SavedSnapshot::from_bytes(origin).map(Origin::Snapshot).map(Some),
            (_, false) => Setup::from_bytes(origin).map(Origin::Setup).map(Some),
        };
        (self.terms, self.origin) = (Some(terms), origin.map_err(Reason::malformed)?);
        Ok(())
    }

    pub(super) fn on_seats(&mut self, seats: Vec<(bool, Option<Choice>)>, is_host: bool) {
        let setup = match &self.origin {
            Some(Origin::Setup(setup)) => Some(setup),
            Some(Origin::Snapshot(saved)) => Some(saved.setup()),
            None => self.simulation().map(|simulation| simulation.view().setup()),
        };
        let schema = self.definition.schemas(Kind::Seat).next();
        let seats = seats.into_iter().enumerate().map(|(row, (is_taken, choice))| {
            let given = setup.and_then(|setup| setup.seats().get(row));
            let mut seat = given.cloned().unwrap_or_default();
            if let Some((team, data)) = choice {
                seat.team = team;
                // Everyone ignores a malformed faction alike, so it cannot stop the start.
                if schema.is_some_and(|schema| schema.accepts(&data)) {
                    seat.data = data;
                }
            }
            (seat, is_taken)
        });
        (self.seats, self.is_host) = (seats.collect(), is_host);
        self.report(ClientEvent::SeatsChanged);
    }

    pub(super) fn on_start(&mut self) -> Result<(), Reason> {
        let simulation = match self.origin.take() {
            None => return Err(Reason::malformed("a start without a set-up")),
            Some(Origin::Snapshot(saved)) => Simulation::from_snapshot(&self.load(&saved)?),
            Some(Origin::Setup(mut setup)) => {
                for (seat, (chosen, _)) in setup.seats_mut().iter_mut().zip(&self.seats) {
                    seat.clone_from(chosen);
                }
                Simulation::new(&self.definition, setup).map_err(failure)?
            }
        };
        self.send(&Up::Hash(simulation.hash().to_le_bytes()));
        self.world = Some(World::new(simulation).map_err(failure)?);
        self.begin_stepping();
        Ok(())
    }

    /// Loads a peer's state once both it and the hash that it must have are here.
    pub(super) fn restart_if_ready(&mut self) -> Result<(), Reason> {
        let Some((tick, hash)) = self.awaited_state else { return Ok(()) };
        let Some((_, bytes)) = self.received_state.take_if(|(of, _)| *of == tick) else {
            return Ok(());
        };
        self.awaited_state = None;
        let snapshot =
            SavedSnapshot::from_bytes(&bytes).ok().and_then(|saved| self.load(&saved).ok());
        let snapshot =
            snapshot.filter(|state| (state.tick(), state.hash().to_le_bytes()) == (tick, hash));
        self.send(&Up::Loaded(snapshot.is_some()));
        let Some(snapshot) = snapshot else { return Ok(()) };
        for ((seat, _), saved) in self.seats.iter_mut().zip(snapshot.setup().seats()) {
            seat.clone_from(saved);
        }
        match &mut self.world {
            Some(world) => world.restore(snapshot).map_err(failure)?,
            None => {
                self.world =
                    Some(World::new(Simulation::from_snapshot(&snapshot)).map_err(failure)?)
            }
        }
        self.agreed_tick = Some(tick);
        self.begin_stepping();
        Ok(())
    }

    fn begin_stepping(&mut self) {
        self.equip_world();
        let tick = self.tick();
        self.own.values_mut().for_each(|seat| _ = seat.fed_through.get_or_insert(tick));
        self.is_in_step = true;
        self.playout.suspend();
        self.report(ClientEvent::Loaded(tick));
    }
}
