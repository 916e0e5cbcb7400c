#pragma once

#include "UObject/Object.h"

/** It has one subsystem, which is made when it is first asked for. */
class ENGINE_API UGameInstance : public UObject {
    STAND_IN_CLASS(UGameInstance, UObject)
    template <class T>
    static T* GetSubsystem(const UGameInstance* GameInstance) {
        if (!GameInstance) return nullptr;
        if (!GameInstance->StandInSubsystem) GameInstance->StandInSubsystem = NewObject<T>();
        return Cast<T>(GameInstance->StandInSubsystem);
    }

    mutable UObject* StandInSubsystem = nullptr;
};
