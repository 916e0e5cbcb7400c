#pragma once

#include "CoreMinimal.h"

struct ENGINE_API FPlatformTime {
    static double Seconds();
};
