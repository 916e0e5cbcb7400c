/* Macros that Unreal's and Windows' headers define. Public headers must compile after them. */
#ifndef SAMESTEP_TESTS_ENGINE_MACROS_H
#define SAMESTEP_TESTS_ENGINE_MACROS_H

/* Each expands to what cannot compile, so that no use passes by luck. */
#define ENGINE_MACRO_CLASH static_assert struct

#define check(...) ENGINE_MACRO_CLASH
#define checkf(...) ENGINE_MACRO_CLASH
#define verify(...) ENGINE_MACRO_CLASH
#define ensure(...) ENGINE_MACRO_CLASH
#define TEXT(...) ENGINE_MACRO_CLASH
#define min(...) ENGINE_MACRO_CLASH
#define max(...) ENGINE_MACRO_CLASH
#define PI ENGINE_MACRO_CLASH
#define HALF_PI ENGINE_MACRO_CLASH
#define TWO_PI ENGINE_MACRO_CLASH
#define SMALL_NUMBER ENGINE_MACRO_CLASH
#define INDEX_NONE ENGINE_MACRO_CLASH
#define MAX_int32 ENGINE_MACRO_CLASH
#define near ENGINE_MACRO_CLASH
#define far ENGINE_MACRO_CLASH
#define small ENGINE_MACRO_CLASH
#define interface ENGINE_MACRO_CLASH
#define IN ENGINE_MACRO_CLASH
#define OUT ENGINE_MACRO_CLASH
#define OPTIONAL ENGINE_MACRO_CLASH
#define DELETE ENGINE_MACRO_CLASH
#define ERROR ENGINE_MACRO_CLASH

#endif
