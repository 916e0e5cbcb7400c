// Actors that tell a match about the level in which it is played.
#pragma once

#include "CoreMinimal.h"
#include "GameFramework/Actor.h"
#include "SamestepFixed.h"
#include "SamestepLevel.generated.h"

/** An actor that only marks a place. World Partition never unloads it. */
UCLASS(Abstract)
class SAMESTEP_API ASamestepMarker : public AActor {
    GENERATED_BODY()

public:
    ASamestepMarker();
};

/** Marks where the simulation's (0, 0, 0) lies in the level, which is the first corner of its map.
 * Without one, that is the world's origin. Its rotation does not count. */
UCLASS()
class SAMESTEP_API ASamestepOrigin : public ASamestepMarker {
    GENERATED_BODY()

public:
    /** In centimetres. */
    static FVector Find(UWorld& World);
};

/** Units that stand here on tick 0 of each new match, if it has a seat for their player. */
UCLASS()
class SAMESTEP_API ASamestepArmy : public ASamestepMarker {
    GENERATED_BODY()

public:
    /** From 1; 0 is nobody. */
    UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Samestep")
    int32 Player = 1;

    /** A unit type's row name. */
    UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Samestep")
    FString UnitType;

    UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Samestep")
    int32 Count = 1;
};
