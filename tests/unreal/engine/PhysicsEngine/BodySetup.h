#pragma once

#include "UObject/Object.h"

enum ECollisionTraceFlag { CTF_UseSimpleAndComplex, CTF_UseComplexAsSimple };

struct FKShapeElem {
    FTransform GetTransform() const { return StandInTransform; }

    FTransform StandInTransform;
};

struct FKSphereElem : FKShapeElem {
    float Radius;
};

/** Length leaves out the round ends. */
struct FKSphylElem : FKShapeElem {
    float Radius, Length;
};

/** Whole sides. */
struct FKBoxElem : FKShapeElem {
    float X, Y, Z;
};

struct FKConvexElem : FKShapeElem {
    TArray<FVector> VertexData;
};

struct FKAggregateGeom {
    TArray<FKSphereElem> SphereElems;
    TArray<FKBoxElem> BoxElems;
    TArray<FKSphylElem> SphylElems;
    TArray<FKConvexElem> ConvexElems;
};

class ENGINE_API UBodySetup : public UObject {
    STAND_IN_CLASS(UBodySetup, UObject)
    ECollisionTraceFlag GetCollisionTraceFlag() const { return CollisionTraceFlag; }

    FKAggregateGeom AggGeom;
    uint8 bMeshCollideAll : 1 = 0;
    ECollisionTraceFlag CollisionTraceFlag = CTF_UseSimpleAndComplex;
};
