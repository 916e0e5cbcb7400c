#pragma once

#include "CoreMinimal.h"
#include "Engine/DataAsset.h"
#include "Engine/EngineTypes.h"
#include "GameFramework/Actor.h"
#include "SamestepWalkGrid.generated.h"

/** A map of one-metre cells, from the world's origin along +X and +Y. A match reads only this. */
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

    /** An ss::rts::Terrain for each cell, row by row. */
    UPROPERTY()
    TArray<uint8> Cells;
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

    /** How far the floor may lie above or below Z = 0, in centimetres. */
    UPROPERTY(EditAnywhere, Category = "Baking", meta = (ClampMin = 1))
    double StepHeight = 40;

    /** How much free height a unit needs above that, in centimetres. */
    UPROPERTY(EditAnywhere, Category = "Baking", meta = (ClampMin = 1))
    double Headroom = 160;

    UPROPERTY(EditAnywhere, Category = "Baking")
    TEnumAsByte<ECollisionChannel> Channel = ECC_Pawn;
};
