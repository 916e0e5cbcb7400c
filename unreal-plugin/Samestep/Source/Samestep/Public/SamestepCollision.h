#pragma once

#include "CoreMinimal.h"
#include "Engine/DataAsset.h"
#include "Engine/EngineTypes.h"
#include "GameFramework/Actor.h"
#include "SamestepFixed.h"
#include "SamestepCollision.generated.h"

/** One static collider, in metres. Its fields say which kind it is. */
USTRUCT()
struct SAMESTEP_API FSamestepBakedShape {
    GENERATED_BODY()

    /** The actor that it came from, for errors. */
    UPROPERTY()
    FString Source;

    UPROPERTY()
    FFixedVector Position;

    UPROPERTY()
    FFixedQuaternion Rotation;

    /** A hull's or a mesh's. */
    UPROPERTY()
    TArray<FFixedVector> Points;

    /** Three for each of a mesh's triangles. */
    UPROPERTY()
    TArray<int32> Corners;

    /** A height field's, in rows of Columns. */
    UPROPERTY()
    TArray<FFixedPoint> Heights;

    UPROPERTY()
    int32 Columns = 0;

    /** A capsule's radius, or the side of a height field's cell. */
    UPROPERTY()
    FFixedPoint Size;

    /** A capsule's, with both its ends. A sphere is a capsule that is all ends. */
    UPROPERTY()
    FFixedPoint Length;
};

/** A level's static collision, for the physics module. A match reads only this. */
UCLASS(BlueprintType)
class SAMESTEP_API USamestepCollision : public UDataAsset {
    GENERATED_BODY()

public:
    /** Gives a set-up a static body for each shape. */
    ss::Result<> AddTo(ss::Setup& Setup) const;

    UPROPERTY()
    TArray<FSamestepBakedShape> Shapes;
};

/** Bakes the collision of the landscape, and of every mesh, shape and volume that cannot move.
 * Floats are converted here, once. */
UCLASS()
class SAMESTEP_API ASamestepCollisionBaker : public AActor {
    GENERATED_BODY()

public:
    ASamestepCollisionBaker();

    /** Fills the asset. Save it afterwards. */
    UFUNCTION(CallInEditor, Category = "Baking")
    void Bake();

    UPROPERTY(EditAnywhere, Category = "Baking")
    TObjectPtr<USamestepCollision> Collision;

    /** Only what blocks this counts. */
    UPROPERTY(EditAnywhere, Category = "Baking")
    TEnumAsByte<ECollisionChannel> Channel = ECC_Pawn;

    /** With zero the whole landscape is sampled. Otherwise it is sampled this far from the origin
     * along +X and +Y, and up and down, in centimetres. */
    UPROPERTY(EditAnywhere, Category = "Baking")
    FVector LandscapeSize = FVector(0, 0, 0);

    /** The distance between its samples, in centimetres. */
    UPROPERTY(EditAnywhere, Category = "Baking")
    double LandscapeCell = 100;
};
