#pragma once

#include "CoreMinimal.h"

class UEngine {
public:
    void AddOnScreenDebugMessage(int32 Key, float, FColor, const FString& Message) {
        StandInScreen.Add(Key, Message);
    }

    TMap<int32, FString> StandInScreen;
};

ENGINE_API extern UEngine* GEngine;
