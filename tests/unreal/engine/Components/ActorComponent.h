#pragma once

#include "Engine/EngineTypes.h"
#include "UObject/Object.h"

class AActor;

class ENGINE_API UActorComponent : public UObject {
    STAND_IN_CLASS(UActorComponent, UObject)
    AActor* GetOwner() const;
    ENetMode GetNetMode() const;
    /** Begins play too, as it does for an actor that is playing. */
    void RegisterComponent();
    void DestroyComponent();
    void SetCanEverAffectNavigation(bool /*bRelevant*/) {}
    void MarkRenderInstancesDirty() {}
    virtual void BeginPlay() { bStandInIsPlaying = true; }
    virtual void EndPlay(const EEndPlayReason::Type /*EndPlayReason*/) {
        bStandInIsPlaying = false;
    }

    bool bStandInReplicates = false, bStandInIsPlaying = false;
    /** The same component at the other end of the wire. */
    UActorComponent* StandInTwin = nullptr;

protected:
    void SetIsReplicatedByDefault(bool bNewReplicates) { bStandInReplicates = bNewReplicates; }
};
