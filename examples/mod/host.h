/* The host interface, for a script in C without a C library. See docs/script-interface.md. */
#ifndef SAMESTEP_MOD_HOST_H
#define SAMESTEP_MOD_HOST_H

#include <stdint.h>

#define HOST_IMPORT(name) __attribute__((import_module("samestep_1"), import_name(name)))
#define HOST_EXPORT(name) __attribute__((export_name(name)))

HOST_IMPORT("ask") int32_t host_ask(const void* request, uint32_t size);
HOST_IMPORT("answer") void host_answer(void* answer);

enum Tag { NOTHING, NO, YES, WHOLE, NUMBER, TEXT, LIST, RECORD };

static uint8_t request[1024], answer[4096];
static uint32_t request_size;

static inline void put_integer(uint64_t number, uint32_t bytes) {
    if (request_size + bytes > sizeof request) __builtin_trap();
    for (uint32_t at = 0; at < bytes; ++at) request[request_size++] = (uint8_t)(number >> 8 * at);
}

/* A record's key is text without a tag. */
static inline void put_key(const char* text) {
    uint32_t size = 0;
    while (text[size]) ++size;
    put_integer(size, 4);
    while (*text) put_integer((uint8_t)*text++, 1);
}

static inline void put_nothing(void) { put_integer(NOTHING, 1); }

static inline void put_whole(int64_t whole) {
    put_integer(WHOLE, 1);
    put_integer((uint64_t)whole, 8);
}

static inline void put_text(const char* text) {
    put_integer(TEXT, 1);
    put_key(text);
}

/* So many keys, each with its value, must follow. */
static inline void put_record(uint32_t members) {
    put_integer(RECORD, 1);
    put_integer(members, 4);
}

static inline void begin(const char* operation) {
    request_size = 0;
    put_text(operation);
}

/* Fetches a callback's argument, or the answer to the last request. */
static inline const uint8_t* receive(uint32_t size) {
    if (size > sizeof answer) __builtin_trap();
    host_answer(answer);
    return answer;
}

/* Gives the answer. If the request is refused, the call fails with the host's message. */
static inline const uint8_t* ask(void) {
    const int32_t size = host_ask(request, request_size);
    if (size > 0) return receive((uint32_t)size);
    receive((uint32_t)-size);
    begin("fail");
    for (int32_t at = 0; at < -size; ++at) put_integer(answer[at], 1);
    host_ask(request, request_size);
    __builtin_trap();
}

static inline uint64_t integer_at(const uint8_t* bytes, uint32_t size) {
    uint64_t number = 0;
    while (size > 0) number = number << 8 | bytes[--size];
    return number;
}

/* A whole number, an entity or a player. Null reads as 0, and a fraction is rounded down. */
static inline int64_t whole_of(const uint8_t* value) {
    if (*value == NUMBER) return (int64_t)integer_at(value + 1, 8) >> 32;
    return *value == WHOLE ? (int64_t)integer_at(value + 1, 8) : 0;
}

static inline const uint8_t* end_of_key(const uint8_t* key) { return key + 4 + integer_at(key, 4); }

static inline const uint8_t* end_of(const uint8_t* value) {
    const uint8_t tag = *value++;
    if (tag < TEXT) return value + (tag < WHOLE ? 0 : 8);
    if (tag == TEXT) return end_of_key(value);
    const uint8_t* next = value + 4;
    for (uint64_t left = integer_at(value, 4); left > 0; --left) {
        next = end_of(tag == RECORD ? end_of_key(next) : next);
    }
    return next;
}

/* The member of a record, which must have it. */
static inline const uint8_t* member_of(const uint8_t* record, const char* name) {
    const uint8_t* key = record + 5;
    for (uint64_t left = integer_at(record + 1, 4); left > 0; --left) {
        const uint8_t *value = end_of_key(key), *letter = key + 4;
        const char* wanted = name;
        while (letter < value && *wanted && *letter == (uint8_t)*wanted) ++letter, ++wanted;
        if (letter == value && !*wanted) return value;
        key = end_of(value);
    }
    __builtin_trap();
}

#endif
