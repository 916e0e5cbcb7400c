// QuickJS itself, and the one question that its interface cannot answer.

#include "quickjs.c"  // NOLINT(bugprone-suspicious-include)

// Writes `file:line` for the innermost running function that is not of the file `skipped`. It
// allocates nothing, so it works when the memory is full, and after a call has been cut off.
void running_place(JSContext* context, JSAtom skipped, char* place, size_t size) {
    place[0] = 0;
    for (JSStackFrame* frame = context->rt->current_stack_frame; frame; frame = frame->prev_frame) {
        if (!JS_IsObject(frame->cur_func)) continue;
        JSObject* function = JS_VALUE_GET_OBJ(frame->cur_func);
        if (!js_class_has_bytecode(function->class_id)) continue;
        JSFunctionBytecode* code = function->u.func.function_bytecode;
        if (code->filename == skipped) continue;
        // A frame knows its last call. Before its first, the function's own line must do.
        const uintptr_t offset = (uintptr_t)frame->cur_pc - (uintptr_t)code->byte_code_buf - 1;
        int line = code->line_num;
        int column = 0;
        if (offset < (uintptr_t)code->byte_code_len)
            line = find_line_num(context, code, offset, &column);
        char file[256];
        snprintf(place, size, "%s:%d", JS_AtomGetStr(context, file, sizeof file, code->filename),
                 line);
        return;
    }
}
