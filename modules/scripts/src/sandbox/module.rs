//! Turns an untrusted file into a module that can run.

use std::collections::BTreeMap;
use std::ops::Range;

use wasm_encoder::{
    CodeSection, ConstExpr, Encode, ExportKind, ExportSection, GlobalType, RawSection, SectionId,
};
use wasmparser::{
    BinaryReader, BinaryReaderError, ExternalKind, Parser, Payload, TypeRef, ValidPayload,
    Validator, WasmFeatures,
};

use super::metering::metered;
use crate::limits::{
    MAX_CALL_DEPTH, MAX_FRAME_VALUES, MAX_FUNCTIONS, MAX_GLOBALS, MAX_MODULE_BYTES,
};

/// The name of the host's imports, which has the interface's version.
pub(super) const HOST: &str = "samestep_1";
/// The host's names for the memory and the count. Mutable globals are named by their place.
pub(super) const MEMORY: &str = "memory";
pub(super) const FUEL: &str = "fuel";
const ENTRIES: [&str; 5] = ["_initialize", "ss_start", "ss_callback", "ss_store", "ss_where"];

const FEATURES: WasmFeatures = WasmFeatures::WASM1
    .union(WasmFeatures::BULK_MEMORY)
    .union(WasmFeatures::REFERENCE_TYPES)
    .union(WasmFeatures::SIGN_EXTENSION)
    .union(WasmFeatures::SATURATING_FLOAT_TO_INT)
    .union(WasmFeatures::EXTENDED_CONST);

/// A script that has been validated, metered and translated. Any number of matches can share it.
pub(crate) struct Module {
    pub(crate) bytes: Vec<u8>,
    pub(super) translated: wasmi::Module,
    pub(super) mutable_globals: usize,
    sections: BTreeMap<String, Range<usize>>,
}

impl Module {
    pub(crate) fn new(bytes: &[u8]) -> Result<Self, String> {
        if bytes.len() > MAX_MODULE_BYTES {
            return Err(format!("a module has at most {} MiB", MAX_MODULE_BYTES >> 20));
        }
        let mut rewriter = Rewriter::default();
        let metered = rewriter.rewrite(bytes).map_err(|Refusal(cause)| cause)?;
        let mut config = wasmi::Config::default();
        // Twice what the limits allow, in bytes.
        let stack = MAX_CALL_DEPTH * MAX_FRAME_VALUES as usize * 16;
        config.set_max_recursion_depth(MAX_CALL_DEPTH).set_max_stack_height(stack);
        // So that a function which cannot be translated is refused now, and not when it is called.
        config.compilation_mode(wasmi::CompilationMode::Eager);
        let translated = wasmi::Module::new(&wasmi::Engine::new(&config), metered);
        Ok(Self {
            bytes: bytes.to_vec(),
            translated: translated.map_err(|error| error.to_string())?,
            mutable_globals: rewriter.mutable_globals.len(),
            sections: rewriter.sections,
        })
    }

    /// The contents of a custom section.
    pub(crate) fn section(&self, name: &str) -> Option<&[u8]> {
        self.sections.get(name).map(|range| &self.bytes[range.clone()])
    }
}

struct Refusal(String);

impl From<BinaryReaderError> for Refusal {
    fn from(error: BinaryReaderError) -> Self {
        Self(error.to_string())
    }
}

fn require(is_met: bool, rule: impl FnOnce() -> String) -> Result<(), Refusal> {
    if is_met { Ok(()) } else { Err(Refusal(rule())) }
}

#[derive(Default)]
struct Rewriter {
    out: wasm_encoder::Module,
    code: CodeSection,
    functions: u32,
    globals: u32,
    /// The entries of the section of globals, which is written with the exports.
    global_entries: Vec<u8>,
    mutable_globals: Vec<u32>,
    has_memory: bool,
    has_exports: bool,
    sections: BTreeMap<String, Range<usize>>,
}

impl Rewriter {
    /// The module is validated as it was given, so its own code cannot name the count.
    fn rewrite(&mut self, bytes: &[u8]) -> Result<Vec<u8>, Refusal> {
        let mut validator = Validator::new_with_features(FEATURES);
        let (mut parser, mut allocations) = (Parser::new(0), Default::default());
        parser.set_features(FEATURES);
        for payload in parser.parse_all(bytes) {
            let payload = payload?;
            if let ValidPayload::Func(function, body) = validator.payload(&payload)? {
                let mut function = function.into_validator(allocations);
                self.code.raw(&metered(&body, &mut function, self.globals).map_err(Refusal)?);
                allocations = function.into_allocations();
                if self.code.len() == self.functions {
                    self.out.section(&self.code);
                }
            } else if self.is_kept(&payload, bytes)?
                && let Some((id, range)) = payload.as_section()
            {
                self.out.section(&RawSection { id, data: &bytes[range] });
            }
        }
        require(self.has_exports, || "it must export `ss_start`".to_owned())?;
        Ok(std::mem::take(&mut self.out).finish())
    }

    /// Checks a section, and says whether it passes into the new module as it is.
    fn is_kept(&mut self, payload: &Payload<'_>, bytes: &[u8]) -> Result<bool, Refusal> {
        match payload {
            Payload::ImportSection(imports) => {
                for import in imports.clone() {
                    let wasmparser::Import { module, name, ty } = import?;
                    let is_known = module == HOST && ["ask", "answer"].contains(&name);
                    require(is_known && matches!(ty, TypeRef::Func(_)), || {
                        format!(
                            "it imports `{module}.{name}`; there are only `{HOST}.ask` and `{HOST}.answer`"
                        )
                    })?;
                }
            }
            Payload::FunctionSection(functions) => {
                self.functions = functions.count();
                require(self.functions <= MAX_FUNCTIONS, || {
                    format!("it has over {MAX_FUNCTIONS} functions")
                })?;
            }
            Payload::MemorySection(memories) => self.has_memory = memories.count() == 1,
            Payload::GlobalSection(globals) => {
                self.globals = globals.count();
                require(self.globals <= MAX_GLOBALS, || {
                    format!("it has over {MAX_GLOBALS} globals")
                })?;
                for (index, global) in (0..).zip(globals.clone()) {
                    let ty = global?.ty;
                    require(!ty.content_type.is_reference_type(), || {
                        format!("global {index} is not a number")
                    })?;
                    self.mutable_globals.extend(ty.mutable.then_some(index));
                }
                let mut entries = BinaryReader::new(&bytes[globals.range()], 0);
                entries.read_var_u32()?;
                self.global_entries = bytes[globals.range()][entries.current_position()..].to_vec();
                return Ok(false);
            }
            Payload::ExportSection(exports) => {
                require(self.has_memory, || "it must have a memory of its own".to_owned())?;
                self.write_globals();
                self.write_exports(exports.clone())?;
                return Ok(false);
            }
            Payload::StartSection { .. } => {
                return Err(Refusal(
                    "it has a start section; export `ss_start` instead".to_owned(),
                ));
            }
            Payload::CustomSection(section) => {
                self.sections
                    .insert(section.name().to_owned(), section.data_offset()..section.range().end);
                return Ok(false);
            }
            Payload::CodeSectionStart { .. } => return Ok(false),
            _ => {}
        }
        Ok(true)
    }

    fn write_globals(&mut self) {
        let mut data = Vec::new();
        (self.globals + 1).encode(&mut data);
        data.extend(&self.global_entries);
        let val_type = wasm_encoder::ValType::I64;
        GlobalType { val_type, mutable: true, shared: false }.encode(&mut data);
        ConstExpr::i64_const(0).encode(&mut data);
        self.out.section(&RawSection { id: SectionId::Global as u8, data: &data });
    }

    fn write_exports(&mut self, own: wasmparser::ExportSectionReader<'_>) -> Result<(), Refusal> {
        let mut exports = ExportSection::new();
        for export in own {
            let wasmparser::Export { name, kind, index } = export?;
            if kind == ExternalKind::Func && ENTRIES.contains(&name) {
                exports.export(name, ExportKind::Func, index);
            }
        }
        exports.export(MEMORY, ExportKind::Memory, 0).export(
            FUEL,
            ExportKind::Global,
            self.globals,
        );
        for (place, &index) in self.mutable_globals.iter().enumerate() {
            exports.export(&place.to_string(), ExportKind::Global, index);
        }
        self.out.section(&exports);
        self.has_exports = true;
        Ok(())
    }
}
