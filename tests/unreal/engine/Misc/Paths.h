#pragma once

#include "CoreMinimal.h"

struct ENGINE_API FPaths {
    static const FString& ProjectSavedDir();
    static FString ProjectDir() { return ProjectSavedDir(); }
    static bool IsRelative(const FString& Path) { return **Path != TEXT('/'); }
    static FString GetPath(const FString& Path);
    static FString GetBaseFilename(const FString& Path);
    static FString GetCleanFilename(const FString& Path);
};
