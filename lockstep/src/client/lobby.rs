//! From the hello to the first tick.

use samestep_core::{Kind, Player, Presence, SavedSnapshot, Seat, Setup, Simulation, Snapshot};

use super::{Client, World, failure};
use crate::events::ClientEvent;
use crate::limits::{LOAD_TIMEOUT, MAX_STATE_BYTES};
use crate::options::Origin;
use crate::reason::Reason;
use crate::wire::{Charter, Choice, Hello, Lineage, Roster, SeatTerms, Terms, ToAuthority};

impl Origin {
    pub(super) fn setup(&self) -> &Setup {
        match self {
            Self::Setup(setup) => setup,
            Self::Snapshot(saved) => saved.setup(),
        }
    }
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
        let owned = self.own.iter().filter(|(_, seat)| seat.token.is_some());
        let owned =
            Vec::from_iter(owned.map(|(player, seat)| (player.0, seat.token, seat.choice.clone())));
        Hello {
            manifest: self.definition.manifest().as_bytes().to_vec(),
            password: blake3::derive_key(
                "samestep match password",
                self.options.password.as_bytes(),
            ),
            claims: if owned.is_empty() { wanted.collect() } else { owned },
            can_host: self.options.offer.is_some() && self.charter.is_none(),
            is_referee: self.options.is_referee,
            account: self.account(),
        }
    }

    pub(super) fn offer(&self) -> Result<ToAuthority, Reason> {
        let offer = self.options.offer.as_ref().ok_or(Reason::NoMatch)?;
        let fresh =
            |seat: &Seat| SeatTerms { team: seat.team, has_surrendered: false, last_sequence: 0 };
        let mut seats = Vec::from_iter(offer.origin.setup().seats().iter().map(fresh));
        let (first_tick, bytes) = match &offer.origin {
            Origin::Setup(setup) => (0, setup.to_bytes()),
            Origin::Snapshot(saved) => {
                let world = Simulation::from_snapshot(&self.load(saved)?);
                for (player, seat) in (1..).map(Player).zip(&mut seats) {
                    seat.has_surrendered = world.view().presence(player) == Presence::SURRENDERED;
                    seat.last_sequence = world.last_sequence(player).map_err(failure)?;
                }
                (saved.tick(), saved.to_bytes())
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
            seats,
            idle_input: self.definition.input_schema().default_value().to_vec(),
            pauses: offer.pauses,
            allows_spectators: offer.allows_spectators,
            spectator_delay_ticks: offer.spectator_delay_ticks,
        };
        Ok(ToAuthority::Offer(terms, bytes))
    }

    pub(super) fn load(&self, saved: &SavedSnapshot) -> Result<Snapshot, Reason> {
        Ok(saved.load(&self.definition).map_err(failure)?.snapshot)
    }

    pub(super) fn on_lobby(&mut self, terms: Terms, origin: &[u8]) -> Result<(), Reason> {
        if self.charter.is_some() {
            return Err(Reason::OtherMatch);
        }
        let origin = match (origin, &self.options.offer) {
            ([], Some(offer)) => Ok(offer.origin.clone()),
            _ if terms.is_snapshot => SavedSnapshot::from_bytes(origin).map(Origin::Snapshot),
            _ => Setup::from_bytes(origin).map(Origin::Setup),
        };
        (self.terms, self.origin) = (terms, Some(origin.map_err(Reason::malformed)?));
        self.was_busy = true;
        Ok(())
    }

    pub(super) fn on_welcome(&mut self, charter: Charter) {
        (self.terms, self.origin) = (charter.terms.clone(), None);
        (self.charter, self.session.is_admitted) = (Some(charter), false);
    }

    pub(super) fn on_seats(&mut self, roster: Roster, choices: Vec<Option<Choice>>, is_host: bool) {
        let lost = self.own.iter().filter(|(_, seat)| !seat.is_granted).map(|(&player, _)| player);
        Vec::from_iter(lost).into_iter().for_each(|player| self.unseat(player));
        let in_play = self.simulation().map(|simulation| simulation.view().setup());
        let setup = self.origin.as_ref().map(Origin::setup).or(in_play);
        let schema = self.definition.schemas(Kind::Seat).next();
        let seats = roster.seats.iter().zip(choices).enumerate().map(|(row, (record, choice))| {
            let given = setup.and_then(|setup| setup.seats().get(row));
            let mut seat = given.cloned().unwrap_or_default();
            if let Some((team, data)) = choice {
                seat.team = team;
                // Everyone ignores a malformed faction alike, so it cannot stop the start.
                if schema.is_some_and(|schema| schema.accepts(&data)) {
                    seat.data = data;
                }
            }
            (seat, record.is_taken)
        });
        self.seats = seats.collect();
        (self.session.is_admitted, self.session.is_host) = (true, is_host);
        self.report(ClientEvent::SeatsChanged);
        if std::mem::replace(&mut self.roster, roster).spectators != self.roster.spectators {
            self.report(ClientEvent::Spectators(self.roster.spectators));
        }
    }

    pub(super) fn on_start(&mut self, charter: Charter, lineage: Lineage) -> Result<(), Reason> {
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
        let tick = simulation.tick();
        self.world = Some(World::new(simulation).map_err(failure)?);
        (self.charter, self.lineage, self.is_loading) = (Some(charter), lineage, true);
        // An authority in a player's process is silent while that player loads.
        let shares_process = self.roster.seats.iter().any(|seat| seat.runs_authority);
        self.awaits_start_until = shares_process.then(|| self.now + LOAD_TIMEOUT);
        self.begin_play(tick + 1, tick)
    }
}
