#pragma once

#include "Components/SceneComponent.h"

class UMaterialInterface;
class UStaticMesh;

class ENGINE_API UStaticMeshComponent : public USceneComponent {
    STAND_IN_CLASS(UStaticMeshComponent, USceneComponent)
    bool SetStaticMesh(UStaticMesh* NewMesh) { return (StandInMesh = NewMesh) != nullptr; }
    TObjectPtr<UStaticMesh> GetStaticMesh() const { return StandInMesh; }
    void SetMaterial(int32 /*ElementIndex*/, UMaterialInterface* Material) {
        StandInMaterial = Material;
    }
    void SetCollisionEnabled(ECollisionEnabled::Type NewType) {
        bStandInCollides = NewType != ECollisionEnabled::NoCollision;
    }
    bool IsCollisionEnabled() const { return bStandInCollides; }
    ECollisionResponse GetCollisionResponseToChannel(ECollisionChannel Channel) const {
        return Channel == ECC_Pawn ? ECR_Block : ECR_Ignore;
    }

    UStaticMesh* StandInMesh = nullptr;
    UMaterialInterface* StandInMaterial = nullptr;
    bool bStandInCollides = true;
};
