#pragma once

#include "Components/PrimitiveComponent.h"

class UMaterialInterface;
class UStaticMesh;

class ENGINE_API UStaticMeshComponent : public UPrimitiveComponent {
    STAND_IN_CLASS(UStaticMeshComponent, UPrimitiveComponent)
    bool SetStaticMesh(UStaticMesh* NewMesh) { return (StandInMesh = NewMesh) != nullptr; }
    TObjectPtr<UStaticMesh> GetStaticMesh() const { return StandInMesh; }
    void SetMaterial(int32 /*ElementIndex*/, UMaterialInterface* Material) {
        StandInMaterial = Material;
    }
    UBodySetup* GetBodySetup() override;

    UStaticMesh* StandInMesh = nullptr;
    UMaterialInterface* StandInMaterial = nullptr;
};
