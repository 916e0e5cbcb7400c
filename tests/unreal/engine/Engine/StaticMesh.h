#pragma once

#include "Interfaces/Interface_CollisionDataProvider.h"
#include "UObject/Object.h"

class UBodySetup;

class ENGINE_API UStaticMesh : public UObject, public IInterface_CollisionDataProvider {
    STAND_IN_CLASS(UStaticMesh, UObject)
    IInterface_CollisionDataProvider* StandInInterface() override { return this; }
    bool GetPhysicsTriMeshData(FTriMeshCollisionData* CollisionData,
                               bool /*bInUseAllTriData*/) override {
        return *CollisionData = StandInTriangles, true;
    }

    UBodySetup* StandInBody = nullptr;
    FTriMeshCollisionData StandInTriangles;
};
