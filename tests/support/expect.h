/* Assertions for the C and C++ tests. A failed one names its line and ends the program. */
#ifndef SAMESTEP_TESTS_EXPECT_H
#define SAMESTEP_TESTS_EXPECT_H

#include <stdio.h>
#include <stdlib.h>

static inline void expect_or_exit(int holds, const char* condition, const char* file, int line) {
    if (holds) return;
    fprintf(stderr, "%s:%d: expected %s\n", file, line, condition);
    exit(1);
}

/* Variadic, so that the condition may hold braces with commas. */
#define EXPECT(...) expect_or_exit((__VA_ARGS__) ? 1 : 0, #__VA_ARGS__, __FILE__, __LINE__)

#endif
