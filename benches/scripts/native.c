/* Native QuickJS: runs the script in its first argument, and prints the thread's CPU time in
 * seconds for the fastest of many runs of the second. */

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "quickjs.h"

static double seconds_for(JSContext* js, const char* code) {
    struct timespec start, end;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &start);
    const JSValue result = JS_Eval(js, code, strlen(code), "work.js", JS_EVAL_FLAG_STRICT);
    if (JS_IsException(result)) abort();
    JS_FreeValue(js, result);
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &end);
    return (double)(end.tv_sec - start.tv_sec) + (double)(end.tv_nsec - start.tv_nsec) / 1e9;
}

int main(int count, char** arguments) {
    if (count != 3) return 2;
    JSContext* js = JS_NewContext(JS_NewRuntime());
    double fastest = 1e9;
    seconds_for(js, arguments[1]);
    for (int round = 0; round < 30; ++round) {
        const double seconds = seconds_for(js, arguments[2]);
        if (seconds < fastest) fastest = seconds;
    }
    printf("%.9f", fastest);
    return 0;
}
