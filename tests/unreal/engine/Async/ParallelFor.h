#pragma once

#include "CoreMinimal.h"

enum class EParallelForFlags { None, ForceSingleThread, Unbalanced };

ENGINE_API void ParallelFor(int32 Num, const TFunction<void(int32)>& Body,
                            EParallelForFlags Flags = EParallelForFlags::None);
