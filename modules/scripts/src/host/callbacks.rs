//! Operations on a script itself: its callbacks, storage, log and failures.

use samestep_core::{Kind, Stream};
use samestep_scenario::Vocabulary;

use super::arguments::name;
use super::{
    Answer, Arguments, BYTE_COST, Host, Operation, Outcome, Problem, Stage, give, reads, unknown,
};
use crate::limits::{MAX_STORAGE_BYTES, MAX_WATCHED_REGIONS, MAX_WATCHES};
use crate::sandbox::Stop;
use crate::state::{self, Awaited, Counters, Site, TimerName, Watch, all, edit};
use crate::wire::Value;

const STREAM: Stream = Stream::new(state::STREAM_ID);
const KINDS: [&str; 11] = [
    "start", "load", "every", "at", "after", "timer", "enters", "leaves", "dies", "departs",
    "event",
];

pub(super) const OPERATIONS: &[Operation] = &[
    reads("watch", 4, watch),
    reads("cancel", 1, cancel),
    reads("random", 0, |host, _| {
        give(Value::Whole(
            host.tick.stream(STREAM).map_or(0, |random| random.next_u64() >> 11) as i64
        ))
    }),
    reads("log", 1, |host, [text, ..]| give(host.write_log(text.text()?)?)),
    reads("stored", 0, stored),
    reads("store", 1, store),
    reads("section", 1, |host, [section, ..]| {
        let bytes = host.module.section(name(section)?);
        give(bytes.map(|bytes| Value::Text(String::from_utf8_lossy(bytes))))
    }),
    reads("fail", 2, |_, [message, place, ..]| {
        let [message, place] =
            [message, place].map(|text| text.text().unwrap_or_default().to_owned());
        Err(Problem::Stopped(Stop::Failed { message, place }))
    }),
];

/// What looking through the watches and the profile costs, and copying them for an undo.
fn pay_for_lists(host: &mut Host<'_, '_>) -> Outcome<()> {
    host.spend_each(all::<Watch>(host.tick).len() + all::<Site>(host.tick).len(), 16)
}

fn watch(host: &mut Host<'_, '_>, [callback, kind, what, options]: Arguments<'_>) -> Answer {
    pay_for_lists(host)?;
    let [once, place, unit, owner, unit_type] =
        options.options(["once", "place", "unit", "owner", "type"])?;
    let mut watch = Watch {
        script: host.script,
        callback: callback.whole()? as i32,
        is_once: once.given().map_or(Ok(false), Value::truth)?.into(),
        unit: unit.entity()?,
        player: host.player(owner)?.0,
        unit_type: unit_type.given().map_or(Ok(0), |row| host.unit_type(row).map(|key| key.0.0))?,
        ..Watch::default()
    };
    let place = place.given().map_or(Ok(""), Value::text)?;
    if !set_awaited(host, &mut watch, name(kind)?, what)? {
        return give(());
    }
    let watches = all::<Watch>(host.tick);
    if watches.len() >= MAX_WATCHES {
        return Err(format!("a match has at most {MAX_WATCHES} callbacks and waits at once").into());
    } else if watch.is_of_region()
        && watches.iter().filter(|it| it.is_of_region()).count() >= MAX_WATCHED_REGIONS
    {
        return Err(format!(
            "at most {MAX_WATCHED_REGIONS} callbacks and waits watch regions at once"
        )
        .into());
    }
    watch.site = match place {
        "" => state::site(host.tick, &format!("{}: callback {}", host.name, watch.callback)),
        place => state::site(host.tick, place),
    };
    let counters = host.tick.singleton_mut::<Counters>();
    counters.last_serial = counters.last_serial.saturating_add(1);
    watch.serial = counters.last_serial;
    edit(host.tick).push(watch);
    give(Value::Whole(watch.serial as i64))
}

/// Sets what the watch waits for. Returns whether that can still happen.
fn set_awaited(
    host: &mut Host<'_, '_>,
    watch: &mut Watch,
    kind: &str,
    what: &Value<'_>,
) -> Result<bool, String> {
    let now = u64::from(host.tick.tick());
    (watch.awaited, watch.key) = match kind {
        "start" | "load" => {
            let Stage::TopLevel { is_migrating } = host.stage else {
                return Err(format!("only the top level can wait for the {kind}"));
            };
            return Ok(is_migrating == (kind == "load"));
        }
        "every" if what.count()? == 0 => return what.expected("at least one tick"),
        "every" => (Awaited::EVERY, what.count()?.into()),
        "at" if what.count()? == 0 => return what.expected("a tick from 1"),
        "at" if u64::from(what.count()?) <= now => return Ok(false),
        "at" => (Awaited::TICK, what.count()?.into()),
        "after" => (Awaited::TICK, now + u64::from(what.count()?.max(1))),
        "timer" => {
            Vocabulary::timer_due(host.tick, name(what)?)?;
            let (timer, known) =
                (TimerName { text: state::padded(name(what)?) }, all::<TimerName>(host.tick));
            let place = known.iter().position(|other| other.text == timer.text).ok_or(known.len());
            let place =
                place.inspect_err(|_| edit(host.tick).push(timer)).unwrap_or_else(|end| end);
            (Awaited::TIMER, place as u64)
        }
        "enters" | "leaves" => {
            host.units()?;
            watch.set_area(host.area(what)?);
            (if kind == "enters" { Awaited::ENTERS } else { Awaited::LEAVES }, 0)
        }
        "dies" => (Awaited::DEATH, host.units()?.death_event().key.0),
        "departs" => (Awaited::DEPARTURE, 0),
        "event" => (Awaited::EVENT, host.schema(Kind::Event, what)?.key().0),
        _ => return Err(unknown("kind of watch", kind, KINDS)),
    };
    if watch.awaited == Awaited::TICK {
        watch.is_once = true.into();
    }
    Ok(true)
}

fn cancel(host: &mut Host<'_, '_>, [serial, ..]: Arguments<'_>) -> Answer {
    pay_for_lists(host)?;
    let place = Watch::position(host.tick, serial.given().map_or(Ok(0), Value::whole)? as u64);
    let own = place.filter(|&place| all::<Watch>(host.tick)[place].script == host.script);
    give(own.map(|place| edit::<Watch>(host.tick).remove(place)).is_some())
}

fn stored(host: &mut Host<'_, '_>, _: Arguments<'_>) -> Answer {
    host.spend(state::storage_bytes(host.tick).len() * BYTE_COST)?;
    let mut scripts = state::storage(state::storage_bytes(host.tick)).into_iter();
    give(
        scripts.find(|(name, _)| *name == host.name).map_or(Value::Record(Vec::new()), |own| own.1),
    )
}

fn store(host: &mut Host<'_, '_>, [given, ..]: Arguments<'_>) -> Answer {
    if host.stage == Stage::Loading {
        return Err("`onLoad` cannot change the storage; do that at the top level"
            .to_owned()
            .into());
    }
    host.spend(state::storage_bytes(host.tick).len() * BYTE_COST)?;
    let mut keys = given.members()?.to_vec();
    keys.iter().try_for_each(|(_, value)| value.text().map(drop))?;
    keys.sort_by_key(|(key, _)| *key);
    keys.dedup_by_key(|(key, _)| *key);
    let mut scripts = state::storage(state::storage_bytes(host.tick));
    scripts.retain(|(name, _)| *name != host.name);
    scripts.push((host.name, Value::Record(keys)));
    scripts.sort_by_key(|(name, _)| *name);
    let bytes = Value::Record(scripts).to_bytes();
    if bytes.len() > MAX_STORAGE_BYTES {
        return Err(
            format!("the scripts' storage holds at most {} MiB", MAX_STORAGE_BYTES >> 20).into()
        );
    }
    state::set_storage(host.tick, &bytes);
    give(())
}
