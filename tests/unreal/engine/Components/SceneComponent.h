#pragma once

#include "Components/ActorComponent.h"

class ENGINE_API USceneComponent : public UActorComponent {
    STAND_IN_CLASS(USceneComponent, UActorComponent)
    void SetMobility(EComponentMobility::Type NewMobility) { Mobility = NewMobility; }
    const FTransform& GetComponentTransform() const { return StandInTransform; }

    EComponentMobility::Type Mobility = EComponentMobility::Static;

    FBoxSphereBounds Bounds;
#if WITH_EDITORONLY_DATA
    uint8 bVisualizeComponent : 1 = 0;
#endif
    FTransform StandInTransform;
};
