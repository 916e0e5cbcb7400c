//! Small modules, put together instruction by instruction.

use wasm_encoder::{
    CodeSection, ConstExpr, DataSection, EntityType, ExportKind, ExportSection, Function,
    FunctionSection, GlobalSection, GlobalType, ImportSection, InstructionSink, MemorySection,
    MemoryType, Module, TypeSection, ValType,
};

/// The indices of a module's functions.
pub(crate) const ASK: u32 = 0;
pub(crate) const ANSWER: u32 = 1;
pub(crate) const CALLBACK: u32 = 3;

pub(crate) fn whole(number: i64) -> Vec<u8> {
    [&[3], &number.to_le_bytes()[..]].concat()
}

pub(crate) fn key(text: &str) -> Vec<u8> {
    [&(text.len() as u32).to_le_bytes(), text.as_bytes()].concat()
}

pub(crate) fn text(text: &str) -> Vec<u8> {
    [vec![5], key(text)].concat()
}

/// A module with one page of memory and one mutable global, whose callback runs on every tick.
pub(crate) struct Assembly {
    pub(crate) host: &'static str,
    pub(crate) pages: u64,
    data: Vec<u8>,
    bodies: [Function; 2],
}

#[derive(Clone, Copy)]
pub(crate) enum Part {
    TopLevel,
    Callback,
}

impl Assembly {
    pub(crate) fn new() -> Self {
        let bodies = [Function::new([]), Function::new([])];
        let mut assembly = Self { host: "samestep_1", pages: 1, data: Vec::new(), bodies };
        let watch = [text("watch"), whole(1), text("every"), whole(1)].concat();
        assembly.ask(Part::TopLevel, &watch).drop();
        assembly
    }

    pub(crate) fn code(&mut self, part: Part) -> InstructionSink<'_> {
        self.bodies[part as usize].instructions()
    }

    /// The size of the answer is left on the stack.
    pub(crate) fn ask(&mut self, part: Part, request: &[u8]) -> InstructionSink<'_> {
        let at = self.data.len() as i32;
        self.data.extend(request);
        let mut code = self.code(part);
        code.i32_const(at).i32_const(request.len() as i32).call(ASK);
        code
    }

    pub(crate) fn finish(mut self) -> Vec<u8> {
        use ValType::I32;
        let (mut types, mut imports) = (TypeSection::new(), ImportSection::new());
        types.ty().function([I32, I32], [I32]);
        types.ty().function([I32], []);
        types.ty().function([], []);
        types.ty().function([I32, I32], []);
        imports.import(self.host, "ask", EntityType::Function(ASK));
        imports.import(self.host, "answer", EntityType::Function(ANSWER));
        let mut code = CodeSection::new();
        for body in &mut self.bodies {
            body.instructions().end();
            code.function(body);
        }
        let memory = MemoryType {
            minimum: self.pages,
            maximum: None,
            memory64: false,
            shared: false,
            page_size_log2: None,
        };
        let global = GlobalType { val_type: I32, mutable: true, shared: false };
        let mut exports = ExportSection::new();
        exports.export("ss_start", ExportKind::Func, 2);
        exports.export("ss_callback", ExportKind::Func, CALLBACK);
        let mut module = Module::new();
        module.section(&types).section(&imports);
        module.section(FunctionSection::new().function(2).function(CALLBACK));
        module.section(MemorySection::new().memory(memory));
        module.section(GlobalSection::new().global(global, &ConstExpr::i32_const(0)));
        module.section(&exports).section(&code);
        module.section(DataSection::new().active(0, &ConstExpr::i32_const(0), self.data));
        module.finish()
    }
}
