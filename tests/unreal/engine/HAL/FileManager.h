#pragma once

#include "CoreMinimal.h"

class ENGINE_API IFileManager {
public:
    static IFileManager& Get();
    bool MakeDirectory(const TCHAR* Path, bool Tree = false);
    FString ConvertToAbsolutePathForExternalAppForWrite(const TCHAR* Filename) { return Filename; }
};
