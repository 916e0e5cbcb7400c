#pragma once

#include "CoreMinimal.h"
#include "Kismet/BlueprintFunctionLibrary.h"
#include "SamestepFixed.h"
#include "FixedRandomLibrary.generated.h"

/** Draws have execution pins, since a pure node would draw again for each of its wires. */
UCLASS(meta = (BlueprintThreadSafe))
class SAMESTEP_API UFixedRandomLibrary : public UBlueprintFunctionLibrary {
    GENERATED_BODY()

public:
    UFUNCTION(BlueprintPure, Category = "Samestep|Random", meta = (NativeMakeFunc))
    static FFixedRandom MakeFixedRandom(int64 Seed, int64 Stream) {
        return ss::Random(static_cast<uint64>(Seed), static_cast<uint64>(Stream));
    }

    /** Exact text. */
    UFUNCTION(BlueprintPure, Category = "Samestep|Random",
              meta = (CompactNodeTitle = "->", BlueprintAutocast))
    static FString Conv_FixedRandomToString(FFixedRandom Value) { return Value.ToString(); }

    UFUNCTION(BlueprintPure, Category = "Samestep|Random")
    static bool ParseFixedRandom(const FString& Text, FFixedRandom& Value) {
        Value = FFixedRandom();
        return Value.InitFromString(Text);
    }

    /** Both ends are included. */
    UFUNCTION(BlueprintCallable, Category = "Samestep|Random")
    static int32 DrawInteger(UPARAM(ref) FFixedRandom& Random, int32 Low, int32 High) {
        return Random.Draw([&](ss::Random& From) { return From.range(Low, High); });
    }

    /** The higher end is left out. */
    UFUNCTION(BlueprintCallable, Category = "Samestep|Random")
    static FFixedPoint DrawFixed(UPARAM(ref) FFixedRandom& Random, FFixedPoint Low,
                                 FFixedPoint High) {
        return Random.Draw([&](ss::Random& From) { return From.fixed_range(Low, High); });
    }

    /** Never at 0, always at 1. */
    UFUNCTION(BlueprintCallable, Category = "Samestep|Random")
    static bool DrawChance(UPARAM(ref) FFixedRandom& Random, FFixedPoint Probability) {
        return Random.Draw([&](ss::Random& From) { return From.chance(Probability); });
    }

    /** A unit vector, spread evenly over the sphere. */
    UFUNCTION(BlueprintCallable, Category = "Samestep|Random")
    static FFixedVector DrawDirection(UPARAM(ref) FFixedRandom& Random) {
        return Random.Draw([&](ss::Random& From) { return From.direction(); });
    }
};
