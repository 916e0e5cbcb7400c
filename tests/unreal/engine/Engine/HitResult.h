#pragma once

#include "UObject/WeakObjectPtrTemplates.h"

class AActor;
class UPhysicalMaterial;

struct FHitResult {
    AActor* GetActor() const { return StandInActor; }

    FVector ImpactPoint;
    TWeakObjectPtr<UPhysicalMaterial> PhysMaterial;

    AActor* StandInActor = nullptr;
};
