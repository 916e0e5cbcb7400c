//! Makes a script of any bytes, and plays it. The fuzz target `scripts` has the same driver.

use samestep_core::{SavedSnapshot, Simulation};
use samestep_scripts::script_log;

use super::assembly::{Assembly, Part, key, text, whole};
use super::game::start;

const TICKS: u32 = 3;
const MOST_REQUESTS: usize = 30;

/// Each operation, with a word for each argument. [`Choices::value`] knows the words.
pub(crate) const OPERATIONS: &str =
    "watch n kind what watching; cancel n; random; log text; stored;
    store stored; section text; units query; entities query; count query; member units member;
    nearest units point; center units; isIn point region; spawn n rifle n point;
    order units verb point flag; remove units; setOwner units n; tick; match; player n; allied n n;
    region region; variable variable; setVariable variable any; message text n; victory n;
    timeLeft bell; startTimer bell n flag; stopTimer bell; trigger wind; enable wind; disable wind;
    get units type path; has units type; set units type fields; add units type fields;
    drop units type; create n components; singleton type n; setSingleton type fields n;
    list type holder; setList type rows holder; rows table; content table rifle;
    setting sim.tick_rate; emit type fields holder; command n command load units;
    call game.load load units; evaluate game.load load";

struct Choices<'a>(&'a [u8]);

fn list(elements: &[Vec<u8>]) -> Vec<u8> {
    [&[6], &(elements.len() as u32).to_le_bytes()[..], &elements.concat()].concat()
}

impl Choices<'_> {
    fn byte(&mut self) -> u8 {
        self.0.split_off_first().copied().unwrap_or(0)
    }

    fn word<'a>(&mut self, words: &'a str) -> &'a str {
        words.split(' ').cycle().nth(self.byte().into()).unwrap()
    }

    /// Mostly small, and otherwise at an edge.
    fn number(&mut self) -> i64 {
        match self.byte() {
            small @ ..208 => i64::from(small % 3 + 1) % 3 + i64::from(small % 5 == 4),
            edge => {
                (1_i64 << (self.byte() % 64)).wrapping_sub((edge % 3).into())
                    ^ -i64::from(edge > 240)
            }
        }
    }

    /// Some of these members, each written `key=word`.
    fn record(&mut self, members: &str, depth: u8) -> Vec<u8> {
        let (count, mut bytes) = (self.byte() % 3, vec![7]);
        bytes.extend(u32::from(count).to_le_bytes());
        for _ in 0..count {
            let (name, word) = self.word(members).split_once('=').unwrap();
            bytes.extend([key(name), self.value(word, depth + 1)].concat());
        }
        bytes
    }

    fn value(&mut self, word: &str, depth: u8) -> Vec<u8> {
        let slips = self.byte() > 240 || word == "any";
        let word =
            if slips { self.word("null n fixed text units point fields rows") } else { word };
        let mut one_of = |words| text(self.word(words));
        match word {
            _ if depth > 4 => vec![0],
            "null" => vec![0],
            "text" => one_of("a  é\n\u{1b}[0m hero"),
            "kind" => one_of("start load every at after timer enters leaves dies departs event"),
            "member" => one_of("health position owner type alive moving"),
            "verb" => one_of("move attack attack_move patrol stop hold"),
            "variable" => one_of("gold spot squad name"),
            "type" => one_of("game.cargo game.cargo sim.transform rts.health sim.scripts.memory"),
            "path" => one_of(" at.x ore[2] ore[3] position"),
            "command" => one_of("game.load rts.order"),
            "table" => text("units"),
            "flag" => vec![1 + self.byte() % 2],
            "n" => whole(self.number()),
            "fixed" => [&[4], &self.number().to_le_bytes()[..]].concat(),
            "unit" => whole(self.number().wrapping_mul(1_000_000_000) | 1),
            "units" => list(&[self.value("unit", depth + 1), self.value("unit", depth + 1)]),
            "point" => list(&[self.value("n", depth + 1), self.value("fixed", depth + 1)]),
            "rows" => list(&[self.value("fields", depth + 1)]),
            "what" => {
                let word = self.word("n region bell type");
                self.value(word, depth)
            }
            "region" if self.byte() < 128 => text("gate"),
            "region" => self.record("center=point radius=n from=point to=point", depth),
            "watching" => self.record("once=flag place=text unit=unit owner=n type=rifle", depth),
            "query" => self.record("owner=n type=rifle group=hero in=region with=type", depth),
            "load" => self.record("gold=n gold=n kind=verb", depth),
            "stored" => self.record("a=text b=text", depth),
            "holder" => self.record("unit=unit player=n", depth),
            "components" => self.record("game.cargo=fields sim.transform=fields", depth),
            "fields" => self.record(
                "at=point friend=unit kind=rifle ore=point mood=wild is_lit=flag position=point",
                depth,
            ),
            name => text(name),
        }
    }

    /// A request, and the name of its operation.
    fn request(&mut self) -> (Vec<u8>, &'static str) {
        let signature = OPERATIONS.split(';').cycle().nth(self.byte().into()).unwrap();
        let mut words = signature.split_whitespace();
        let name = words.next().unwrap();
        let arguments: Vec<_> = words.flat_map(|word| self.value(word, 0)).collect();
        ([text(name), arguments].concat(), name)
    }
}

/// A module that makes the requests which `choices` spell, and logs the name of each that is granted.
pub(crate) fn module(choices: &[u8], then_fails: bool) -> Vec<u8> {
    let (mut choices, mut assembly) = (Choices(choices), Assembly::new());
    for nth in 0..MOST_REQUESTS {
        let part = if nth == 0 && !then_fails { Part::TopLevel } else { Part::Callback };
        let (request, name) = choices.request();
        assembly.ask(part, &request).i32_const(0).i32_gt_s().if_(wasm_encoder::BlockType::Empty);
        assembly.ask(part, &[text("log"), text(name)].concat()).drop().end();
        if choices.0.is_empty() {
            break;
        }
    }
    if then_fails {
        assembly.code(Part::Callback).unreachable();
    }
    assembly.finish()
}

/// Plays it beside a world that is saved and loaded on every tick. Returns its log.
fn play(module: &[u8]) -> Vec<String> {
    let mut straight = match start(module) {
        Ok(started) => started,
        Err(cause) => {
            assert!(!cause.contains("panicked") && !cause.contains(char::is_control), "{cause}");
            return Vec::new();
        }
    };
    let mut log = script_log(&straight.view());
    for _ in 0..TICKS {
        let saved = straight.save().unwrap().load(straight.definition()).expect("its save loads");
        let mut loaded = Simulation::from_snapshot(&saved.snapshot);
        [&mut straight, &mut loaded].map(Simulation::step).into_iter().for_each(Result::unwrap);
        assert_eq!(straight.hash(), loaded.hash(), "a loaded world goes on otherwise");
        log.extend(script_log(&straight.view()));
    }
    log
}

/// What differs from a match whose script does nothing, outside the scripts' own state.
pub(crate) fn traces(module: &[u8]) -> Vec<String> {
    let played = |module: &[u8]| -> Option<SavedSnapshot> {
        let mut simulation = start(module).ok()?;
        (0..TICKS).for_each(|_| simulation.step().unwrap());
        Some(simulation.save().unwrap())
    };
    let Some((a, b)) = played(module).zip(played(&Assembly::new().finish())) else {
        return Vec::new();
    };
    let own =
        ["code", "memory", "profile", "faults", "watches"].map(|it| format!("sim.scripts.{it}"));
    let found =
        a.compare(&b, usize::MAX).differences.into_iter().filter(|it| !own.contains(&it.id));
    found.map(|it| it.describe("with it", "without")).collect()
}

/// The first byte chooses what the rest is. Returns the log.
pub(crate) fn run(bytes: &[u8]) -> Vec<String> {
    let Some((mode, bytes)) = bytes.split_first() else { return Vec::new() };
    match mode % 4 {
        0 => play(&module(bytes, false)),
        1 => {
            assert_eq!(traces(&module(bytes, true)), [""; 0], "a failed call has left something");
            Vec::new()
        }
        2 => {
            let mut assembly = Assembly::new();
            assembly.ask(Part::Callback, bytes).drop();
            play(&assembly.finish())
        }
        _ => play(bytes),
    }
}
