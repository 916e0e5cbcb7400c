#pragma once

#include "CoreMinimal.h"

struct ENGINE_API FFileHelper {
    static bool SaveArrayToFile(TArrayView<const uint8> Array, const TCHAR* Filename);
};
