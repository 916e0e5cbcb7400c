#pragma once

#include "CoreMinimal.h"

struct FCollisionShape {
    static FCollisionShape MakeBox(const FVector& HalfExtent) { return {HalfExtent}; }

    FVector StandInHalfExtent;
};
