#pragma once

#include "CoreMinimal.h"
#include "Engine/DataAsset.h"
#include "Engine/EngineTypes.h"
#include "GameFramework/Actor.h"
#include "SamestepFixed.h"
#include "SamestepWalkGrid.generated.h"

class UPhysicalMaterial;

/** A map of one-metre cells, from the simulation's origin along +X and +Y. A match reads only this.
 */
UCLASS(BlueprintType)
class SAMESTEP_API USamestepWalkGrid : public UDataAsset {
    GENERATED_BODY()

public:
    /** Cells along X. */
    UPROPERTY(VisibleAnywhere, BlueprintReadOnly, Category = "Grid")
    int32 Width = 0;

    /** Cells along Y. */
    UPROPERTY(VisibleAnywhere, BlueprintReadOnly, Category = "Grid")
    int32 Height = 0;

    /** Row by row: an ss::rts::Terrain, or from 5 on one of OwnLetters. */
    UPROPERTY()
    TArray<uint8> Cells;

    /** Those of the game's own kinds of terrain that it has. */
    UPROPERTY()
    FString OwnLetters;

    /** Each cell's height, where 65,535 is Metres. Empty if it is flat. */
    UPROPERTY()
    TArray<uint16> Levels;

    UPROPERTY(VisibleAnywhere, BlueprintReadOnly, Category = "Grid")
    FFixedPoint Metres;
};

/** A floor that is not plain ground. It is known by its physical material, or by a tag of its
 * actor. */
USTRUCT(BlueprintType)
struct SAMESTEP_API FSamestepSurface {
    GENERATED_BODY()

    UPROPERTY(EditAnywhere, Category = "Baking")
    TObjectPtr<UPhysicalMaterial> Material;

    UPROPERTY(EditAnywhere, Category = "Baking")
    FName Tag;

    /** S for swamp, W for water, T for trees, @ for wall, or the letter of a kind of your own. */
    UPROPERTY(EditAnywhere, Category = "Baking")
    FString Letter;
};

/**
 * Bakes the level's collision into a walk grid. A cell without a floor stops walking, and one with
 * something on it stops sight too. Physics uses floats, so it is asked once, in the editor.
 */
UCLASS()
class SAMESTEP_API ASamestepGridBaker : public AActor {
    GENERATED_BODY()

public:
    ASamestepGridBaker();

    /** Fills the grid. Save the asset afterwards. */
    UFUNCTION(CallInEditor, Category = "Baking")
    void Bake();

    UPROPERTY(EditAnywhere, Category = "Baking")
    TObjectPtr<USamestepWalkGrid> Grid;

    /** Metres along X. */
    UPROPERTY(EditAnywhere, Category = "Baking", meta = (ClampMin = 1, ClampMax = 4096))
    int32 Width = 64;

    /** Metres along Y. */
    UPROPERTY(EditAnywhere, Category = "Baking", meta = (ClampMin = 1, ClampMax = 4096))
    int32 Height = 64;

    /** How far the floor may lie above or below the origin, in centimetres, besides HillHeight. */
    UPROPERTY(EditAnywhere, Category = "Baking", meta = (ClampMin = 1))
    double StepHeight = 40;

    /** How much free height a unit needs above that, in centimetres. */
    UPROPERTY(EditAnywhere, Category = "Baking", meta = (ClampMin = 1))
    double Headroom = 160;

    /** How far the ground may rise above the origin, in centimetres. With 0 the grid is flat. */
    UPROPERTY(EditAnywhere, Category = "Baking", meta = (ClampMin = 0))
    double HillHeight = 0;

    /** A cell that is higher than its neighbour by more than this is a cliff, in centimetres. */
    UPROPERTY(EditAnywhere, Category = "Baking", meta = (ClampMin = 1))
    double CliffHeight = 120;

    /** The first that fits a floor says what it is. */
    UPROPERTY(EditAnywhere, Category = "Baking")
    TArray<FSamestepSurface> Surfaces;

    UPROPERTY(EditAnywhere, Category = "Baking")
    TEnumAsByte<ECollisionChannel> Channel = ECC_Pawn;
};
