//! Wraps an authority, so that a panic ends its own match and no other.

use std::panic::{AssertUnwindSafe, catch_unwind};

use crate::authority::Authority;

/// The only way to an authority, so that no call can go unguarded.
pub(super) struct PanicGuard {
    /// `None` once it has panicked, since its state may then be anything.
    authority: Option<Authority>,
    /// How many calls succeed before one panics.
    #[cfg(test)]
    pub(super) calls_until_panic: Option<u32>,
}

impl PanicGuard {
    pub(super) fn new(authority: Authority) -> Self {
        Self {
            authority: Some(authority),
            #[cfg(test)]
            calls_until_panic: None,
        }
    }

    pub(super) fn has_panicked(&self) -> bool {
        self.authority.is_none()
    }

    /// `None` if this call panics, or an earlier one did.
    pub(super) fn call<T>(&mut self, work: impl FnOnce(&mut Authority) -> T) -> Option<T> {
        let authority = self.authority.as_mut()?;
        let outcome = catch_unwind(AssertUnwindSafe(|| {
            #[cfg(test)]
            if let Some(calls) = &mut self.calls_until_panic {
                *calls = calls.checked_sub(1).expect("a planted panic");
            }
            work(authority)
        }));
        if outcome.is_err() {
            self.authority = None;
        }
        outcome.ok()
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use crate::quic::testing::{Solo, relay};
    use crate::quic::{RelayLink, RelayLinkOptions};

    #[test]
    fn a_panic_at_any_call_ends_its_match_and_no_other() {
        let (mut relay, trust) = relay("127.0.0.1:0");
        let address = relay.address().to_string();
        let once = RelayLinkOptions { retry_time: Some(Duration::ZERO), ..Default::default() };
        let join =
            |name| Solo::new(RelayLink::connect_with(&address, name, &trust, &once).unwrap());
        let mut bystander = join("sound");
        // The calls of joining, of the start and of the first ticks. The name is free again each time.
        for calls in 0..60 {
            let mut victim = join("faulty");
            relay.open_match(&"faulty".into()).unwrap();
            relay.matches.get_mut("faulty").unwrap().authority.calls_until_panic = Some(calls);
            let cause = victim.await_close(&mut relay);
            assert_eq!(cause, "closed by the peer: the match failed on the relay", "call {calls}");
            let tick = bystander.frame(&mut relay);
            bystander.play_to(&mut relay, tick + 2);
            assert_eq!((relay.stats().matches, relay.stats().panics), (1, u64::from(calls) + 1));
        }
        join("faulty").play_to(&mut relay, 5);
    }

    #[test]
    fn a_client_that_tries_again_resumes_its_match_after_a_panic() {
        let (mut relay, trust) = relay("127.0.0.1:0");
        let link = RelayLink::connect(&relay.address().to_string(), "faulty", &trust).unwrap();
        let mut victim = Solo::new(link);
        victim.play_to(&mut relay, 20);
        relay.matches.get_mut("faulty").unwrap().authority.calls_until_panic = Some(0);
        victim.play_to(&mut relay, 200);
        assert_eq!((relay.stats().opened_matches, relay.stats().panics), (2, 1));
    }
}
