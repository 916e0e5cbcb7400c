#pragma once

#include "Engine/EngineTypes.h"
#include "Stats/Stats.h"
#include "UObject/Object.h"

class ENGINE_API UTickableWorldSubsystem : public UObject {
    STAND_IN_CLASS(UTickableWorldSubsystem, UObject)
    virtual void Deinitialize() { bStandInIsDestroyed = true; }
    virtual void Tick(float /*DeltaTime*/) { EXPECT(!bStandInIsDestroyed); }
    virtual bool IsTickableWhenPaused() const { return false; }
    virtual TStatId GetStatId() const = 0;

    bool StandInSupports(EWorldType::Type WorldType) const {
        return DoesSupportWorldType(WorldType);
    }

protected:
    virtual bool DoesSupportWorldType(const EWorldType::Type /*WorldType*/) const { return true; }
};
