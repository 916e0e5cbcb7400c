// Joins QuickJS to the host interface. The author's interface is prelude.js, which a module has in
// the section "samestep.prelude", beside the author's files in "samestep.sources".

#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>
#include <sys/time.h>
#include <time.h>

#include "cutils.h"
#include "quickjs.h"

#define IMPORT(name) __attribute__((import_module("samestep_1"), import_name(name)))
#define EXPORT(name) __attribute__((export_name(name)))

IMPORT("ask") int32_t host_ask(const void* request, uint32_t size);
IMPORT("answer") void host_answer(void* answer);

void running_place(JSContext* context, JSAtom skipped, char* place, size_t size);

enum { NOTHING, NO, YES, WHOLE, NUMBER, TEXT, LIST, RECORD };
enum { MAX_DEPTH = 30, PLACE_BYTES = 300 };
// Of the 256 KiB that build.rs gives. The rest is for C's own calls and for reporting.
enum { STACK_BYTES = 224 << 10 };
static const char PRELUDE[] = "samestep:prelude";
static const double MAX_EXACT = 9007199254740991.0;
static const double ONE = 4294967296.0;

static JSContext* js;
static JSAtom prelude_name;
// What the prelude returns.
static JSValue hooks;

// Values to bytes

static void put_tagged(DynBuf* out, uint8_t tag, int64_t number) {
    dbuf_putc(out, tag);
    dbuf_put_u64(out, (uint64_t)number);
}

static bool put_text(DynBuf* out, JSValueConst value) {
    size_t size = 0;
    const char* text = JS_ToCStringLen(js, &size, value);
    if (!text) return false;
    dbuf_put_u32(out, size);
    dbuf_put(out, text, size);
    JS_FreeCString(js, text);
    return true;
}

static bool refuse(const char* cause) {
    JS_ThrowTypeError(js, "%s", cause);
    return false;
}

static bool put_number(DynBuf* out, double number) {
    if (isnan(number)) return refuse("NaN cannot be given to the game");
    if (fabs(number) <= MAX_EXACT && number == floor(number)) {
        put_tagged(out, WHOLE, (int64_t)number);
    } else {
        const double raw = rint(number * ONE);
        put_tagged(out, NUMBER,
                   raw >= 0x1p63    ? INT64_MAX
                   : raw <= -0x1p63 ? INT64_MIN
                                    : (int64_t)raw);
    }
    return true;
}

static bool put(DynBuf* out, JSValueConst value, int depth);

static bool put_taken(DynBuf* out, JSValue value, int depth) {
    const bool is_put = !JS_IsException(value) && put(out, value, depth);
    JS_FreeValue(js, value);
    return is_put;
}

static bool put_list(DynBuf* out, JSValueConst list, int depth) {
    int64_t length = 0;
    if (JS_GetLength(js, list, &length)) return false;
    dbuf_putc(out, LIST);
    dbuf_put_u32(out, (uint32_t)length);
    for (uint32_t index = 0; index < length; ++index) {
        if (!put_taken(out, JS_GetPropertyUint32(js, list, index), depth)) return false;
    }
    return true;
}

static bool put_record(DynBuf* out, JSValueConst record, int depth) {
    JSPropertyEnum* keys = NULL;
    uint32_t count = 0;
    if (JS_GetOwnPropertyNames(js, &keys, &count, record, JS_GPN_STRING_MASK | JS_GPN_ENUM_ONLY))
        return false;
    dbuf_putc(out, RECORD);
    dbuf_put_u32(out, count);
    bool is_put = true;
    for (uint32_t index = 0; is_put && index < count; ++index) {
        const JSValue key = JS_AtomToString(js, keys[index].atom);
        is_put = put_text(out, key) &&
                 put_taken(out, JS_GetProperty(js, record, keys[index].atom), depth);
        JS_FreeValue(js, key);
    }
    JS_FreePropertyEnum(js, keys, count);
    return is_put;
}

// Returns false once it has thrown.
static bool put(DynBuf* out, JSValueConst value, int depth) {
    int64_t whole = 0;
    switch (JS_VALUE_GET_NORM_TAG(value)) {
        case JS_TAG_NULL:
        case JS_TAG_UNDEFINED:
            dbuf_putc(out, NOTHING);
            return true;
        case JS_TAG_BOOL:
            dbuf_putc(out, JS_VALUE_GET_BOOL(value) ? YES : NO);
            return true;
        case JS_TAG_INT:
            put_tagged(out, WHOLE, JS_VALUE_GET_INT(value));
            return true;
        case JS_TAG_FLOAT64:
            return put_number(out, JS_VALUE_GET_FLOAT64(value));
        default:
            break;
    }
    if (JS_IsString(value)) {
        dbuf_putc(out, TEXT);
        return put_text(out, value);
    }
    if (JS_IsBigInt(value)) {
        if (JS_ToBigInt64(js, &whole, value)) return false;
        put_tagged(out, WHOLE, whole);
        return true;
    }
    if (depth == MAX_DEPTH)
        return refuse("this value is nested too deeply to be given to the game");
    if (JS_IsArray(value)) return put_list(out, value, depth + 1);
    if (!JS_IsObject(value) || JS_IsFunction(js, value) || JS_IsMap(value) || JS_IsSet(value) ||
        JS_IsPromise(value)) {
        return refuse("the game takes only numbers, text, arrays and plain objects");
    }
    return put_record(out, value, depth + 1);
}

// Bytes to values. The host's are sound.

static uint64_t take_bytes(const uint8_t** next, size_t size) {
    const uint64_t number = size == 8 ? get_u64(*next) : get_u32(*next);
    *next += size;
    return number;
}

static const char* take_text(const uint8_t** next, uint32_t* size) {
    *size = take_bytes(next, 4);
    *next += *size;
    return (const char*)*next - *size;
}

static JSValue take(const uint8_t** next);

static JSValue take_members(const uint8_t** next, bool is_list) {
    const JSValue whole = is_list ? JS_NewArray(js) : JS_NewObject(js);
    const uint32_t count = take_bytes(next, 4);
    for (uint32_t index = 0, size = 0; index < count && !JS_IsException(whole); ++index) {
        const char* name = is_list ? NULL : take_text(next, &size);
        const JSAtom key = is_list ? JS_NewAtomUInt32(js, index) : JS_NewAtomLen(js, name, size);
        const JSValue member = key == JS_ATOM_NULL ? JS_EXCEPTION : take(next);
        const bool has_failed = JS_IsException(member) ||
                                JS_DefinePropertyValue(js, whole, key, member, JS_PROP_C_W_E) < 0;
        JS_FreeAtom(js, key);
        if (has_failed) {
            JS_FreeValue(js, whole);
            return JS_EXCEPTION;
        }
    }
    return whole;
}

static JSValue take(const uint8_t** next) {
    const uint8_t tag = *(*next)++;
    uint32_t size = 0;
    switch (tag) {
        case NO:
        case YES:
            return JS_NewBool(js, tag == YES);
        case WHOLE: {
            const int64_t whole = (int64_t)take_bytes(next, 8);
            return fabs((double)whole) <= MAX_EXACT ? JS_NewInt64(js, whole)
                                                    : JS_NewBigInt64(js, whole);
        }
        case NUMBER:
            return JS_NewNumber(js, (double)(int64_t)take_bytes(next, 8) / ONE);
        case TEXT: {
            const char* text = take_text(next, &size);
            return JS_NewStringLen(js, text, size);
        }
        case LIST:
        case RECORD:
            return take_members(next, tag == LIST);
        default:
            return JS_NULL;
    }
}

static JSValue take_answer(uint32_t size) {
    uint8_t* bytes = js_malloc(js, size);
    if (!bytes) return JS_EXCEPTION;
    host_answer(bytes);
    const uint8_t* next = bytes;
    const JSValue value = take(&next);
    js_free(js, bytes);
    return value;
}

// What the prelude is given

static JSValue ask(JSContext* context, JSValueConst self, int count, JSValueConst* arguments) {
    DynBuf request;
    dbuf_init(&request);
    bool is_put = true;
    for (int index = 0; is_put && index < count; ++index)
        is_put = put(&request, arguments[index], 0);
    const int32_t size = is_put && !dbuf_error(&request) ? host_ask(request.buf, request.size) : 0;
    dbuf_free(&request);
    if (size == 0) return is_put ? JS_ThrowOutOfMemory(context) : JS_EXCEPTION;
    const JSValue answer = take_answer(size < 0 ? -size : size);
    if (size > 0 || JS_IsException(answer)) return answer;
    const JSValue error = JS_NewError(context);
    JS_SetPropertyStr(context, error, "message", answer);
    return JS_Throw(context, error);
}

static JSValue place(JSContext* context, JSValueConst self, int count, JSValueConst* arguments) {
    char text[PLACE_BYTES];
    running_place(context, prelude_name, text, sizeof text);
    return JS_NewString(context, text);
}

// Ends the call, without allocating.
static void fail(const char* message, const char* where) {
    uint8_t request[2 * PLACE_BYTES];
    uint32_t size = 0;
    const char* texts[] = {"fail", message, where};
    for (int index = 0; index < 3; ++index) {
        const uint32_t length = strlen(texts[index]);
        request[size] = TEXT;
        put_u32(request + size + 1, length);
        memcpy(request + size + 5, texts[index], length);
        size += 5 + length;
    }
    host_ask(request, size);
    __builtin_trap();
}

static JSValue call_hook(const char* name, int count, JSValueConst* arguments) {
    const JSValue hook = JS_GetPropertyStr(js, hooks, name);
    const JSValue result = JS_Call(js, hook, JS_UNDEFINED, count, arguments);
    JS_FreeValue(js, hook);
    return result;
}

// Ends the call if `result` is an exception.
static JSValue require(JSValue result) {
    if (!JS_IsException(result)) return result;
    JSValue thrown = JS_GetException(js);
    if (JS_IsObject(hooks)) call_hook("fail", 1, &thrown);
    // Describing the error has failed too.
    fail("it ran out of memory", "");
    return result;
}

// Runs what promises have queued, and fails for one that was rejected unheard.
static void finish(JSValue result) {
    JS_FreeValue(js, require(result));
    JSContext* context = NULL;
    for (int status = 1; status != 0;) {
        status = JS_ExecutePendingJob(JS_GetRuntime(js), &context);
        if (status < 0) require(JS_EXCEPTION);
    }
    JS_FreeValue(js, require(call_hook("settle", 0, NULL)));
}

static void note_rejection(JSContext* context, JSValueConst promise, JSValueConst reason,
                           bool is_handled, void* user) {
    JSValueConst arguments[] = {promise, reason, JS_NewBool(context, is_handled)};
    JS_FreeValue(context, require(call_hook("noteRejection", 3, arguments)));
}

// The text that a hook gives for two others, to be freed with `JS_FreeCString`; null if it throws.
static const char* text_from_hook(const char* name, const char* first, const char* second,
                                  size_t* size) {
    JSValue arguments[] = {JS_NewString(js, first), JS_NewString(js, second)};
    const JSValue result = call_hook(name, 2, arguments);
    const char* text = JS_IsException(result) ? NULL : JS_ToCStringLen(js, size, result);
    JS_FreeValue(js, arguments[0]);
    JS_FreeValue(js, arguments[1]);
    JS_FreeValue(js, result);
    return text;
}

static char* resolve_import(JSContext* context, const char* importer, const char* specifier,
                            void* user) {
    const char* name = text_from_hook("resolve", importer, specifier, NULL);
    char* copy = name ? js_strdup(context, name) : NULL;
    JS_FreeCString(context, name);
    return copy;
}

static JSValue compile_file(const char* name) {
    size_t size = 0;
    const char* source = text_from_hook("source", name, "", &size);
    if (!source) return JS_EXCEPTION;
    const JSValue module =
        JS_Eval(js, source, size, name, JS_EVAL_TYPE_MODULE | JS_EVAL_FLAG_COMPILE_ONLY);
    JS_FreeCString(js, source);
    return module;
}

static JSModuleDef* load_file(JSContext* context, const char* name, void* user) {
    const JSValue module = compile_file(name);
    if (JS_IsException(module)) return NULL;
    // The context keeps it.
    JS_FreeValue(context, module);
    return JS_VALUE_GET_PTR(module);
}

// The exports

EXPORT("ss_start") void ss_start(void) {
    JSRuntime* runtime = JS_NewRuntime();
    js = runtime ? JS_NewContext(runtime) : NULL;
    if (!js) fail("it ran out of memory", "");
    JS_SetMaxStackSize(runtime, STACK_BYTES);
    JS_SetModuleLoaderFunc(runtime, resolve_import, load_file, NULL);
    JS_SetHostPromiseRejectionTracker(runtime, note_rejection, NULL);
    prelude_name = JS_NewAtom(js, PRELUDE);

    JSValue request[] = {JS_NewString(js, "section"), JS_NewString(js, "samestep.prelude")};
    const JSValue text = require(ask(js, JS_UNDEFINED, 2, request));
    size_t size = 0;
    const char* source = JS_ToCStringLen(js, &size, text);
    const JSValue prelude = require(JS_Eval(js, source, size, PRELUDE, JS_EVAL_FLAG_STRICT));
    JS_FreeCString(js, source);
    JS_FreeValue(js, text);
    JSValue given[] = {JS_NewCFunction(js, ask, "ask", 1), JS_NewCFunction(js, place, "place", 0)};
    hooks = require(JS_Call(js, prelude, JS_UNDEFINED, 2, given));
    JS_FreeValue(js, prelude);

    const char* entry = JS_ToCString(js, JS_GetPropertyStr(js, hooks, "entry"));
    const JSValue module = require(compile_file(entry));
    if (JS_ResolveModule(js, module) < 0) require(JS_EXCEPTION);
    finish(JS_EvalFunction(js, module));
}

EXPORT("ss_callback") void ss_callback(int32_t callback, uint32_t size) {
    JSValue arguments[] = {JS_NewInt32(js, callback), require(take_answer(size))};
    const JSValue result = call_hook("run", 2, arguments);
    JS_FreeValue(js, arguments[1]);
    finish(result);
}

EXPORT("ss_store") void ss_store(void) { finish(call_hook("store", 0, NULL)); }

EXPORT("ss_where") void ss_where(void) {
    char text[PLACE_BYTES];
    running_place(js, prelude_name, text, sizeof text);
    fail("", text);
}

// The system, for a C library that expects one. Time stands at the start of 1970, and there are no
// files.

#define WASI(name) __imported_wasi_snapshot_preview1_##name
enum { NOT_SUPPORTED = 52 };

int32_t WASI(clock_time_get)(int32_t clock, int64_t precision, int32_t time) {
    memset((void*)time, 0, sizeof(uint64_t));  // NOLINT(performance-no-int-to-ptr)
    return 0;
}

int32_t WASI(random_get)(int32_t bytes, int32_t size) {
    memset((void*)bytes, 1, size);  // NOLINT(performance-no-int-to-ptr)
    return 0;
}

int32_t WASI(fd_close)(int32_t file) { return NOT_SUPPORTED; }
int32_t WASI(fd_fdstat_get)(int32_t file, int32_t status) { return NOT_SUPPORTED; }
int32_t WASI(fd_seek)(int32_t file, int64_t offset, int32_t from, int32_t position) {
    return NOT_SUPPORTED;
}
int32_t WASI(fd_write)(int32_t file, int32_t parts, int32_t count, int32_t written) {
    return NOT_SUPPORTED;
}
