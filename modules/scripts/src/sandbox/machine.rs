//! One script's instance: its calls, and its image, which is all that it remembers.
//!
//! An image is a word for each mutable global, and then the memory.

use std::sync::Arc;

use wasmi::{
    Caller, Extern, Func, Global, Linker, Memory, ResumableCall, Store, StoreLimits,
    StoreLimitsBuilder, TrapCode, Val, ValType,
};

use super::module::{FUEL, HOST, MEMORY, Module};
use crate::limits::{MAX_MESSAGE_BYTES, MAX_TABLE_ENTRIES};

const PAGE_WORDS: usize = 65536 / 8;

/// An export that the host calls. Only `Start` must exist.
#[derive(Clone, Copy)]
pub(crate) enum Entry {
    Initialize,
    Start,
    Callback(i32),
    Store,
    Where,
}

/// Why a call did not return.
#[derive(Clone, Debug)]
pub(crate) enum Stop {
    OverBudget,
    Trapped(String),
    /// The script reported a failure. `place` may be empty.
    Failed {
        message: String,
        place: String,
    },
}

/// The host's answer to a request: a value's bytes, which for a refusal are its cause.
#[derive(Clone)]
pub(crate) struct Reply {
    pub(crate) bytes: Vec<u8>,
    pub(crate) is_refusal: bool,
}

/// Answers a request, and takes its cost off the count.
pub(crate) type Answer<'a> = dyn FnMut(&[u8], &mut i64) -> Result<Reply, Stop> + 'a;

/// A call that returned, with all that the host told it.
struct Call {
    entry: Entry,
    argument: Vec<u8>,
    replies: Vec<Reply>,
}

struct Mailbox {
    limits: StoreLimits,
    /// The address and length of the request for which the call is suspended.
    request: (u32, u32),
    reply: Vec<u8>,
}

pub(crate) struct Machine {
    module: Arc<Module>,
    memory_limit: usize,
    store: Store<Mailbox>,
    memory: Memory,
    fuel: Global,
    globals: Vec<Global>,
    /// In the order of [`Entry`].
    entries: [Option<Func>; 5],
    /// The calls since the image was last saved or loaded. Saving after each would cost a copy of
    /// the memory, so a call is undone by loading the image and making the earlier ones again.
    history: Vec<Call>,
}

fn linker(module: &Module) -> Result<Linker<Mailbox>, wasmi::Error> {
    let mut linker = Linker::new(module.translated.engine());
    // It suspends the call, so that the host can answer with what it has borrowed.
    linker.func_wrap(HOST, "ask", |mut caller: Caller<'_, Mailbox>, at: u32, length: u32| {
        caller.data_mut().request = (at, length);
        Err::<i32, _>(wasmi::Error::i32_exit(0))
    })?;
    linker.func_wrap(HOST, "answer", |mut caller: Caller<'_, Mailbox>, at: u32| {
        let reply = std::mem::take(&mut caller.data_mut().reply);
        let memory = caller.get_export(MEMORY).and_then(Extern::into_memory);
        let written = memory.and_then(|memory| memory.write(&mut caller, at as usize, &reply).ok());
        // An error here would only suspend the call. The host looks at the request, and ends it.
        written.ok_or_else(|| {
            caller.data_mut().request = (u32::MAX, 1);
            wasmi::Error::i32_exit(0)
        })
    })?;
    Ok(linker)
}

impl Machine {
    /// The script as its file has it, before any call.
    pub(crate) fn new(module: Arc<Module>, memory_limit: usize) -> Result<Self, String> {
        let limits = StoreLimitsBuilder::new().memory_size(memory_limit);
        let limits = limits.tables(1).table_elements(MAX_TABLE_ENTRIES).build();
        let mailbox = Mailbox { limits, request: (0, 0), reply: Vec::new() };
        let mut store = Store::new(module.translated.engine(), mailbox);
        store.limiter(|mailbox| &mut mailbox.limits);
        let instance =
            linker(&module).and_then(|it| it.instantiate_and_start(&mut store, &module.translated));
        let instance = instance.map_err(|error| {
            let (memory, table) = (memory_limit >> 20, MAX_TABLE_ENTRIES);
            format!(
                "it cannot be set up with {memory} MiB of memory and a table of {table}: {error}"
            )
        })?;
        let entry = |name, parameters: &[ValType]| {
            let found = instance.get_func(&store, name);
            match found.map(|function| function.ty(&store)) {
                Some(ty) if ty.params() != parameters || !ty.results().is_empty() => {
                    Err(format!("`{name}` must take {} i32 and return nothing", parameters.len()))
                }
                None if name == "ss_start" => Err("it must export `ss_start`".to_owned()),
                _ => Ok(found),
            }
        };
        let entries = [
            entry("_initialize", &[])?,
            entry("ss_start", &[])?,
            entry("ss_callback", &[ValType::I32; 2])?,
            entry("ss_store", &[])?,
            entry("ss_where", &[])?,
        ];
        let global =
            |name: &str| instance.get_global(&store, name).expect("the rewriter exports it");
        let globals = (0..module.mutable_globals).map(|place| global(&place.to_string())).collect();
        let memory = instance.get_memory(&store, MEMORY).expect("the rewriter exports it");
        let (fuel, history) = (global(FUEL), Vec::new());
        Ok(Self { module, memory_limit, store, memory, fuel, globals, entries, history })
    }

    pub(crate) fn has(&self, entry: Entry) -> bool {
        self.function(entry).is_some()
    }

    fn function(&self, entry: Entry) -> Option<Func> {
        self.entries[match entry {
            Entry::Initialize => 0,
            Entry::Start => 1,
            Entry::Callback(_) => 2,
            Entry::Store => 3,
            Entry::Where => 4,
        }]
    }

    /// After a [`Stop`] the machine must be [rewound](Self::rewind) or [loaded](Self::load).
    pub(crate) fn call(
        &mut self,
        entry: Entry,
        argument: Vec<u8>,
        fuel: &mut i64,
        answer: &mut Answer<'_>,
    ) -> Result<(), Stop> {
        let mut replies = Vec::new();
        self.run(entry, argument.clone(), fuel, &mut |request, fuel| {
            answer(request, fuel).inspect(|reply| replies.push(reply.clone()))
        })?;
        self.history.push(Call { entry, argument, replies });
        Ok(())
    }

    fn run(
        &mut self,
        entry: Entry,
        argument: Vec<u8>,
        fuel: &mut i64,
        answer: &mut Answer<'_>,
    ) -> Result<(), Stop> {
        let Some(function) = self.function(entry) else { return Ok(()) };
        let parameters: &[Val] = match entry {
            Entry::Callback(number) => &[Val::I32(number), Val::I32(argument.len() as i32)],
            _ => &[],
        };
        self.store.data_mut().reply = argument;
        self.set(self.fuel, *fuel as u64);
        let mut progress = function.call_resumable(&mut self.store, parameters, &mut []);
        loop {
            *fuel = self.get(self.fuel) as i64;
            let suspended = match progress {
                _ if *fuel < 0 => return Err(Stop::OverBudget),
                Ok(ResumableCall::HostTrap(suspended)) => suspended,
                Ok(_) => return Ok(()),
                Err(error) => return Err(trapped(error.as_trap_code())),
            };
            let (at, length) = self.store.data().request;
            let request = self.memory.data(&self.store).get(at as usize..);
            let request = request.and_then(|rest| rest.get(..length as usize));
            let request = request.ok_or_else(|| trapped(Some(TrapCode::MemoryOutOfBounds)))?;
            if request.len() > MAX_MESSAGE_BYTES {
                return Err(Stop::Trapped(format!(
                    "a request has at most {} MiB",
                    MAX_MESSAGE_BYTES >> 20
                )));
            }
            let Reply { bytes, is_refusal } = answer(request, fuel)?;
            let length = if is_refusal { -(bytes.len() as i32) } else { bytes.len() as i32 };
            self.store.data_mut().reply = bytes;
            self.set(self.fuel, *fuel as u64);
            progress = suspended.resume(&mut self.store, &[Val::I32(length)], &mut []);
        }
    }

    fn get(&self, global: Global) -> u64 {
        match global.get(&self.store) {
            Val::I32(whole) => u64::from(whole as u32),
            Val::I64(whole) => whole as u64,
            Val::F32(float) => float.to_bits().into(),
            Val::F64(float) => float.to_bits(),
            _ => unreachable!("a module with any other global is refused"),
        }
    }

    fn set(&mut self, global: Global, bits: u64) {
        let value = match global.ty(&self.store).content() {
            ValType::I32 => Val::I32(bits as i32),
            ValType::F32 => Val::F32(wasmi::F32::from_bits(bits as u32)),
            ValType::F64 => Val::F64(wasmi::F64::from_bits(bits)),
            _ => Val::I64(bits as i64),
        };
        global.set(&mut self.store, value).expect("it is mutable, and of this type");
    }

    /// How many calls it has made since its image was saved or loaded.
    pub(crate) fn calls(&self) -> usize {
        self.history.len()
    }

    pub(crate) fn image_words(&self) -> usize {
        self.globals.len() + self.memory.data_size(&self.store) / 8
    }

    /// `image` must have [this many words](Self::image_words).
    pub(crate) fn save(&mut self, image: &mut [u64]) {
        let (globals, memory) = image.split_at_mut(self.globals.len());
        globals.iter_mut().zip(&self.globals).for_each(|(word, &global)| *word = self.get(global));
        bytemuck::cast_slice_mut(memory).copy_from_slice(self.memory.data(&self.store));
        self.history.clear();
    }

    pub(crate) fn load(&mut self, image: &[u64]) -> Result<(), String> {
        if image.len() < self.image_words() {
            // A memory cannot shrink.
            *self = Self::new(self.module.clone(), self.memory_limit)?;
        }
        let lacking = image.len().saturating_sub(self.image_words()) / PAGE_WORDS;
        if self.memory.grow(&mut self.store, lacking as u64).is_err()
            || image.len() != self.image_words()
        {
            return Err(format!("its module and limit allow no memory of {} words", image.len()));
        }
        let (globals, memory) = image.split_at(self.globals.len());
        (0..globals.len()).for_each(|place| self.set(self.globals[place], globals[place]));
        self.memory.data_mut(&mut self.store).copy_from_slice(bytemuck::cast_slice(memory));
        self.history.clear();
        Ok(())
    }

    /// Returns to how it was after its first `calls` [calls](Self::calls) since `image`.
    pub(crate) fn rewind(&mut self, image: &[u64], calls: usize) -> Result<(), String> {
        let history = std::mem::take(&mut self.history);
        self.load(image)?;
        for Call { entry, argument, replies } in history.into_iter().take(calls) {
            let (mut replies, mut fuel) = (replies.into_iter(), i64::MAX);
            let again = self.run(entry, argument, &mut fuel, &mut |_, _| {
                replies.next().ok_or(Stop::OverBudget)
            });
            again.map_err(|stop| format!("a call went otherwise the second time: {stop:?}"))?;
        }
        Ok(())
    }
}

/// The messages are our own, not the interpreter's, since they become state.
fn trapped(code: Option<TrapCode>) -> Stop {
    let cause = match code {
        Some(TrapCode::StackOverflow) => "calls are nested too deeply",
        Some(TrapCode::MemoryOutOfBounds) => "it reached outside its memory",
        Some(TrapCode::IntegerDivisionByZero) => "it divided by zero",
        Some(TrapCode::UnreachableCodeReached) => "it reached an `unreachable` instruction",
        Some(TrapCode::IntegerOverflow | TrapCode::BadConversionToInteger) => {
            "a number did not fit an integer"
        }
        _ => "it called something that is no function of that type",
    };
    Stop::Trapped(cause.to_owned())
}
