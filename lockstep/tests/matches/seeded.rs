//! Random matches. `SAMESTEP_MATCHES` sets how many, and `SAMESTEP_SEED` the first.

use samestep_core::math::Random;

use crate::*;

#[test]
fn no_command_is_lost_and_only_planted_desyncs_are_reported() {
    let read = |name, default| std::env::var(name).map_or(default, |text| text.parse().unwrap());
    let first: u64 = read("SAMESTEP_SEED", 0);
    for seed in first..first + read("SAMESTEP_MATCHES", 40) {
        assert!(std::panic::catch_unwind(|| play(seed)).is_ok(), "SAMESTEP_SEED={seed}");
    }
}

fn play(seed: u64) {
    let mut random = Random::new(seed, 1);
    let mut network = SimulatedNetwork::new(seed);
    let pacing = [Pacing::Scheduled, Pacing::WaitForEveryone][random.below(2) as usize];
    let fault = seed.is_multiple_of(3).then(|| 1 + random.below(20));
    for seat in 1..=3 {
        let mut link = Conditions::new(random.below(301).into(), random.below(21));
        (link.duplicate_percent, link.reorder_percent) = (5, 3);
        link.frame = Duration::from_millis((8 + random.below(60)).into());
        let mut options = options(3, pacing, seat);
        options.prediction_ticks = 8 * random.below(2);
        options.link.packet_bytes = 128 + random.below(1000) as usize;
        options.kept_states = random.below(8) as usize;
        network.join(&game(fault.filter(|_| seat == 2)), options, link);
    }
    wait(&mut network, 10);
    let mut sent = [0; 3];
    for _ in 0..6 {
        // One player always stays, to have a state to give.
        let victim = 1 + random.below(2) as usize;
        match random.below(3) {
            0 => network.partition(victim, Duration::from_millis(random.below(3000).into())),
            1 => network.reconnect(victim),
            _ => {}
        }
        network.run(Duration::from_secs(3), |number, client| {
            let player = Player(number as u8 + 1);
            if random.below(4) == 0 {
                client.submit(player, Order { number: sent[number] }, &[]).unwrap();
                sent[number] += 1;
            }
            client.take_frame(player).unwrap();
        });
    }
    wait(&mut network, 10);
    let closed = network.authority().tick();
    for number in 0..3 {
        let desyncs = events(&mut network, number).into_iter().filter_map(|event| match event {
            ClientEvent::Desync(desync, Some(state)) => Some((state.tick(), desync.minority)),
            ClientEvent::Desync(..) | ClientEvent::Closed(_) => panic!("{event:?}"),
            _ => None,
        });
        assert_eq!(Vec::from_iter(desyncs), Vec::from_iter(fault.map(|at| (at, vec![Player(2)]))));
        let client = network.client(number);
        assert!(client.status().agreed_tick.unwrap() + 60 > closed);
        for (player, count) in (1..).zip(sent) {
            assert_eq!(orders_of(client, player), Vec::from_iter(0..count));
        }
    }
}
