#pragma once

#include "CoreMinimal.h"

class UPrimitiveComponent;

/** Traces never meet the stand-in's meshes. */
struct FCollisionQueryParams {
    void AddIgnoredComponent(const UPrimitiveComponent* /*InIgnoreComponent*/) {}

    bool bReturnPhysicalMaterial = false;
};
