#pragma once

#include "Components/ActorComponent.h"

struct FHitResult;

namespace StandIn {
class FWire;
}

class ENGINE_API AActor : public UObject {
    STAND_IN_CLASS(AActor, UObject)
    ENetMode GetNetMode() const;
    bool Destroy();
    bool SetRootComponent(UActorComponent* NewRootComponent) {
        return NewRootComponent->GetOwner() == this;
    }
    bool SetActorTransform(const FTransform& NewTransform, bool /*bSweep*/, FHitResult*,
                           ETeleportType) {
        return StandInTransform = NewTransform, true;
    }
    void SetActorHiddenInGame(bool bNewHidden) { bStandInIsHidden = bNewHidden; }
    template <class T>
    T* FindComponentByClass() const {
        for (UActorComponent* Component : StandInComponents) {
            if (T* Found = Cast<T>(Component)) return Found;
        }
        return nullptr;
    }

    uint8 bIsEditorOnlyActor : 1 = 0;
    // Locals that hide the engine's members are errors there.
    AActor* Owner = nullptr;
    TArray<FName> Tags;

    FTransform StandInTransform;
    bool bStandInIsHidden = false;
    std::vector<UActorComponent*> StandInComponents;
    StandIn::FWire* StandInWire = nullptr;
};
