#pragma once

#include "Components/ActorComponent.h"

class USceneComponent;
struct FHitResult;

namespace StandIn {
class FWire;
}

class ENGINE_API AActor : public UObject {
    STAND_IN_CLASS(AActor, UObject)
    ENetMode GetNetMode() const;
    bool Destroy();
    FString GetActorNameOrLabel() const { return GetName(); }
    void SetReplicates(bool bInReplicates) { bStandInReplicates = bInReplicates; }
    bool SetRootComponent(UActorComponent* NewRootComponent) {
        return NewRootComponent->GetOwner() == this;
    }
    bool SetActorTransform(const FTransform& NewTransform, bool /*bSweep*/, FHitResult*,
                           ETeleportType) {
        return StandInTransform = NewTransform, true;
    }
    FVector GetActorLocation() const { return StandInTransform.GetTranslation(); }
    bool SetActorLocation(const FVector& NewLocation) {
        return StandInTransform.AddToTranslation(NewLocation - GetActorLocation()), true;
    }
    bool ActorHasTag(const FName& Tag) const {
        return std::count(Tags.begin(), Tags.end(), Tag) != 0;
    }
    template <class T>
    void GetComponents(TArray<T*>& OutComponents) const {
        for (UActorComponent* Component : StandInComponents) {
            if (T* Found = Cast<T>(Component)) OutComponents.Add(Found);
        }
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
    TObjectPtr<USceneComponent> RootComponent;
    TArray<FName> Tags;

    FTransform StandInTransform;
    /** It replicates at first, as a pawn does. */
    bool bStandInIsHidden = false, bStandInReplicates = true;
    std::vector<UActorComponent*> StandInComponents;
    StandIn::FWire* StandInWire = nullptr;

#if WITH_EDITORONLY_DATA
protected:
    uint8 bIsSpatiallyLoaded : 1 = 1;
#endif
};
