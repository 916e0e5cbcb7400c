#pragma once

#include "Interfaces/Interface_CollisionDataProvider.h"
#include "UObject/Object.h"

class UBodySetup;

class ENGINE_API UStaticMesh : public UObject {
    STAND_IN_CLASS(UStaticMesh, UObject)
    UBodySetup* GetBodySetup() const { return StandInBody; }
    bool GetPhysicsTriMeshData(FTriMeshCollisionData* CollisionData, bool /*bInUseAllTriData*/) {
        return *CollisionData = StandInTriangles, true;
    }

    UBodySetup* StandInBody = nullptr;
    FTriMeshCollisionData StandInTriangles;
};
