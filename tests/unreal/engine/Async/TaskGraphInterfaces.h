#pragma once

#include "CoreMinimal.h"

class ENGINE_API FTaskGraphInterface {
public:
    static FTaskGraphInterface& Get();
    int32 GetNumWorkerThreads() { return 2; }
};
