#pragma once

#include "CoreMinimal.h"

struct ENGINE_API FFileHelper {
    static bool LoadFileToArray(TArray<uint8>& Result, const TCHAR* Filename);
    static bool SaveArrayToFile(TArrayView<const uint8> Array, const TCHAR* Filename);
};
