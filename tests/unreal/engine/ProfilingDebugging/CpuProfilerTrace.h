#pragma once

#include "CoreMinimal.h"

// Shipping builds have no tracing.
#define CPUPROFILERTRACE_ENABLED WITH_DEV_AUTOMATION_TESTS

#if CPUPROFILERTRACE_ENABLED
ENGINE_API extern bool CpuChannel;
#define UE_TRACE_CHANNELEXPR_IS_ENABLED(Channel) (Channel)

struct ENGINE_API FCpuProfilerTrace {
    static void OutputBeginDynamicEvent(const char* Name);
    static void OutputEndEvent();
};
#endif
