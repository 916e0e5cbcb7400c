#pragma once

#include "CoreMinimal.h"

class UStaticMeshComponent;

/** Traces never meet the stand-in's meshes. */
struct FCollisionQueryParams {
    void AddIgnoredComponent(const UStaticMeshComponent* /*InIgnoreComponent*/) {}

    bool bReturnPhysicalMaterial = false;
};
