#pragma once

#include "Components/StaticMeshComponent.h"

/** Instances are in world space, and any call that the engine would refuse ends the program. */
class ENGINE_API UInstancedStaticMeshComponent : public UStaticMeshComponent {
    STAND_IN_CLASS(UInstancedStaticMeshComponent, UStaticMeshComponent)
    bool GetInstanceTransform(int32 InstanceIndex, FTransform& OutInstanceTransform,
                              bool bWorldSpace = false) const {
        return OutInstanceTransform = StandInInstances[InstanceIndex].Key, bWorldSpace;
    }
    int32 GetInstanceCount() const { return StandInInstances.Num(); }
    TArray<int32> AddInstances(const TArray<FTransform>& Transforms, bool bShouldReturnIndices,
                               bool bWorldSpace = false);
    bool RemoveInstances(const TArray<int32>& InstancesToRemove);
    bool BatchUpdateInstancesTransforms(int32 StartInstanceIndex,
                                        const TArray<FTransform>& Transforms,
                                        bool bWorldSpace = false,
                                        bool bMarkRenderStateDirty = false, bool bTeleport = false);
    bool SetCustomDataValue(int32 InstanceIndex, int32 CustomDataIndex, float CustomDataValue);

    int32 NumCustomDataFloats = 0;

    TArray<TPair<FTransform, float>> StandInInstances;
};
