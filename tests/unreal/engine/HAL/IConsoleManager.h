#pragma once

#include "CoreMinimal.h"

class UWorld;

using FConsoleCommandWithWorldAndArgsDelegate = TDelegate<void(const TArray<FString>&, UWorld*)>;

class ENGINE_API FAutoConsoleCommandWithWorldAndArgs {
public:
    FAutoConsoleCommandWithWorldAndArgs(const TCHAR* Name, const TCHAR* Help,
                                        const FConsoleCommandWithWorldAndArgsDelegate& Command);
};
