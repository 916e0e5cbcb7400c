#pragma once

#include "Components/SceneComponent.h"

class UBodySetup;

class ENGINE_API UPrimitiveComponent : public USceneComponent {
    STAND_IN_CLASS(UPrimitiveComponent, USceneComponent)
    virtual UBodySetup* GetBodySetup() { return StandInBody; }
    void SetCollisionEnabled(ECollisionEnabled::Type NewType) {
        bStandInCollides = NewType != ECollisionEnabled::NoCollision;
    }
    bool IsCollisionEnabled() const { return bStandInCollides; }
    ECollisionResponse GetCollisionResponseToChannel(ECollisionChannel Channel) const {
        return Channel == ECC_Pawn ? ECR_Block : ECR_Ignore;
    }

    UBodySetup* StandInBody = nullptr;
    bool bStandInCollides = true;
};
