#pragma once

#include "Components/ActorComponent.h"

class UStaticMesh;

/** Instances are in world space, and any call that the engine would refuse ends the program. */
class ENGINE_API UInstancedStaticMeshComponent : public UActorComponent {
    STAND_IN_CLASS(UInstancedStaticMeshComponent, UActorComponent)
    bool SetStaticMesh(UStaticMesh* NewMesh) { return NewMesh != nullptr; }
    void SetMobility(EComponentMobility::Type /*NewMobility*/) {}
    void SetCollisionEnabled(ECollisionEnabled::Type /*NewType*/) {}

    int32 GetInstanceCount() const { return StandInInstances.Num(); }
    TArray<int32> AddInstances(const TArray<FTransform>& Transforms, bool bShouldReturnIndices,
                               bool bWorldSpace = false, bool bUpdateNavigation = true);
    bool RemoveInstances(const TArray<int32>& InstancesToRemove);
    bool BatchUpdateInstancesTransforms(int32 StartInstanceIndex,
                                        const TArray<FTransform>& Transforms,
                                        bool bWorldSpace = false,
                                        bool bMarkRenderStateDirty = false, bool bTeleport = false);
    bool SetCustomDataValue(int32 InstanceIndex, int32 CustomDataIndex, float CustomDataValue);

    int32 NumCustomDataFloats = 0;

    TArray<TPair<FTransform, float>> StandInInstances;
};
