//! Makes a function count its instructions.
//!
//! The interpreter's own fuel charges whole nested blocks in advance, and may change with its
//! version. This charges each straight run of instructions as it begins. The count is in a local,
//! and passes through a global at calls and returns.

use wasm_encoder::{BlockType, Encode, InstructionSink, ValType};
use wasmparser::{FuncValidator, FunctionBody, Operator, ValidatorResources, WasmModuleResources};

use crate::limits::MAX_FRAME_VALUES;

/// Bulk operations cost an instruction for each 8 bytes, and growth one for each 8 that it adds.
const BYTES_SHIFT: i64 = 3;
const PAGE_COST: i64 = 65536 >> BYTES_SHIFT;
/// Entering a function, besides one for each two of its locals.
const CALL_COST: i64 = 4;

struct Meter {
    global: u32,
    local: u32,
    scratch: u32,
}

impl Meter {
    fn load(&self, out: &mut Vec<u8>) {
        InstructionSink::new(out).global_get(self.global).local_set(self.local);
    }

    fn store(&self, out: &mut Vec<u8>) {
        InstructionSink::new(out).local_get(self.local).global_set(self.global);
    }

    fn charge(&self, cost: i64, out: &mut Vec<u8>) {
        if cost > 0 {
            let mut code = InstructionSink::new(out);
            code.local_get(self.local).i64_const(cost).i64_sub().local_set(self.local);
        }
    }

    /// Traps if the count has run out, which the host tells from the global's sign.
    fn check(&self, out: &mut Vec<u8>) {
        InstructionSink::new(out)
            .local_get(self.local)
            .i64_const(0)
            .i64_lt_s()
            .if_(BlockType::Empty);
        self.store(out);
        InstructionSink::new(out).unreachable().end();
    }

    /// Charges by the operand on top of the stack.
    fn charge_by_size(&self, is_in_pages: bool, out: &mut Vec<u8>) {
        let mut code = InstructionSink::new(out);
        code.local_tee(self.scratch)
            .local_get(self.local)
            .local_get(self.scratch)
            .i64_extend_i32_u();
        if is_in_pages {
            code.i64_const(PAGE_COST).i64_mul();
        } else {
            code.i64_const(BYTES_SHIFT).i64_shr_u();
        }
        code.i64_sub().local_set(self.local);
        self.check(out);
    }
}

/// Validates a function, and gives its body with the counting added. `global` is the count's index.
pub(super) fn metered(
    body: &FunctionBody<'_>,
    validator: &mut FuncValidator<ValidatorResources>,
    global: u32,
) -> Result<Vec<u8>, String> {
    let unsound = |error: wasmparser::BinaryReaderError| error.to_string();
    let (bytes, start) = (body.as_bytes(), body.range().start);
    let mut reader = body.get_binary_reader();
    let mut declarations = reader.clone();
    let groups = declarations.read_var_u32().map_err(unsound)?;
    validator.read_locals(&mut reader).map_err(unsound)?;
    let locals = validator.len_locals();
    let meter = Meter { global, local: locals, scratch: locals + 1 };

    let mut out = Vec::with_capacity(bytes.len() * 2);
    (groups + 2).encode(&mut out);
    out.extend(
        &bytes[declarations.original_position() - start..reader.original_position() - start],
    );
    for ty in [ValType::I64, ValType::I32] {
        1_u32.encode(&mut out);
        ty.encode(&mut out);
    }
    meter.load(&mut out);
    // A branch out of the function then ends this block, after which the count is stored.
    InstructionSink::new(&mut out).block(result_of(validator)?);

    // Only loops and calls can repeat, so only they are checked.
    let (mut run, mut cost, mut is_checked) = (Vec::new(), CALL_COST + i64::from(locals / 2), true);
    while !reader.eof() {
        use Operator::*;
        let at = reader.original_position();
        let operator = reader.read_operator().map_err(unsound)?;
        validator.op(at, &operator).map_err(unsound)?;
        if locals + validator.operand_stack_height() > MAX_FRAME_VALUES {
            let index = validator.index();
            return Err(format!(
                "function {index} has over {MAX_FRAME_VALUES} locals and operands"
            ));
        }
        let is_call = matches!(operator, Call { .. } | CallIndirect { .. });
        match operator {
            _ if is_call => meter.store(&mut run),
            Return => meter.store(&mut run),
            MemoryGrow { .. } => meter.charge_by_size(true, &mut run),
            MemoryCopy { .. } | MemoryFill { .. } | MemoryInit { .. } => {
                meter.charge_by_size(false, &mut run);
            }
            TableSet { .. }
            | TableGrow { .. }
            | TableFill { .. }
            | TableCopy { .. }
            | TableInit { .. }
            | ElemDrop { .. }
            | DataDrop { .. }
            | RefFunc { .. } => {
                return Err(format!(
                    "only memory and globals can be saved, so a script cannot change a table or \
                     drop a segment (at offset {at:#x})"
                ));
            }
            _ => {}
        }
        run.extend(&bytes[at - start..reader.original_position() - start]);
        if is_call {
            meter.load(&mut run);
        }
        cost += i64::from(!matches!(operator, Block { .. } | End | Else));
        if matches!(
            operator,
            Loop { .. }
                | If { .. }
                | Else
                | End
                | Br { .. }
                | BrIf { .. }
                | BrTable { .. }
                | Return
                | Unreachable
        ) {
            meter.charge(std::mem::take(&mut cost), &mut out);
            if std::mem::replace(&mut is_checked, matches!(operator, Loop { .. })) {
                meter.check(&mut out);
            }
            out.append(&mut run);
        }
    }
    validator.finish(reader.original_position()).map_err(unsound)?;
    meter.store(&mut out);
    InstructionSink::new(&mut out).end();
    Ok(out)
}

fn result_of(validator: &FuncValidator<ValidatorResources>) -> Result<BlockType, String> {
    let resources = validator.resources();
    let ty =
        resources.type_id_of_function(validator.index()).map(|id| resources.sub_type_at_id(id));
    Ok(BlockType::Result(match ty.map_or(&[][..], |ty| ty.unwrap_func().results()) {
        [] => return Ok(BlockType::Empty),
        [wasmparser::ValType::I32] => ValType::I32,
        [wasmparser::ValType::I64] => ValType::I64,
        [wasmparser::ValType::F32] => ValType::F32,
        [wasmparser::ValType::F64] => ValType::F64,
        _ => return Err(format!("function {} must return one number, or none", validator.index())),
    }))
}
