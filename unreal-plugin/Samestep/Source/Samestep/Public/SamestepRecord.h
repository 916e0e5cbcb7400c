#pragma once

#include "CoreMinimal.h"
#include "Kismet/BlueprintFunctionLibrary.h"
#include "SamestepFixed.h"
#include "SamestepRecord.generated.h"

/** A command, an event or a component, for Blueprint, which cannot name the game's C++ structs. */
USTRUCT(BlueprintType)
struct SAMESTEP_API FSamestepRecord {
    GENERATED_BODY()

    /** The stable ID, such as "rts.order". */
    UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Samestep")
    FString Type;

    /** Exact text by path, such as "point.x". Enums and content go by name. What is left out has
     * the type's default. */
    UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Samestep")
    TMap<FString, FString> Fields;
};

/** Fills and reads records. Reading a field that is missing, or is of another kind, logs an error
 * and gives zero. */
UCLASS(meta = (BlueprintThreadSafe))
class SAMESTEP_API USamestepRecordLibrary : public UBlueprintFunctionLibrary {
    GENERATED_BODY()

public:
    /** Also for a bool, an enum or a row of content, by its name. */
    UFUNCTION(BlueprintPure, Category = "Samestep|Records")
    static FSamestepRecord WithText(FSamestepRecord Record, const FString& Field,
                                    const FString& Value);

    UFUNCTION(BlueprintPure, Category = "Samestep|Records")
    static FSamestepRecord WithInteger(FSamestepRecord Record, const FString& Field, int64 Value);

    UFUNCTION(BlueprintPure, Category = "Samestep|Records")
    static FSamestepRecord WithFixed(FSamestepRecord Record, const FString& Field,
                                     FFixedPoint Value);

    UFUNCTION(BlueprintPure, Category = "Samestep|Records")
    static FSamestepRecord WithEntity(FSamestepRecord Record, const FString& Field,
                                      FSamestepEntity Value);

    /** For a point on the map, which has no height. */
    UFUNCTION(BlueprintPure, Category = "Samestep|Records")
    static FSamestepRecord WithMapPoint(FSamestepRecord Record, const FString& Field,
                                        FFixedVector Value);

    UFUNCTION(BlueprintPure, Category = "Samestep|Records")
    static FSamestepRecord WithVector(FSamestepRecord Record, const FString& Field,
                                      FFixedVector Value);

    UFUNCTION(BlueprintPure, Category = "Samestep|Records")
    static bool HasField(const FSamestepRecord& Record, const FString& Field);

    UFUNCTION(BlueprintPure, Category = "Samestep|Records")
    static FString GetTextField(const FSamestepRecord& Record, const FString& Field);

    UFUNCTION(BlueprintPure, Category = "Samestep|Records")
    static bool GetBoolField(const FSamestepRecord& Record, const FString& Field);

    UFUNCTION(BlueprintPure, Category = "Samestep|Records")
    static int64 GetIntegerField(const FSamestepRecord& Record, const FString& Field);

    UFUNCTION(BlueprintPure, Category = "Samestep|Records")
    static FFixedPoint GetFixedField(const FSamestepRecord& Record, const FString& Field);

    UFUNCTION(BlueprintPure, Category = "Samestep|Records")
    static FSamestepEntity GetEntityField(const FSamestepRecord& Record, const FString& Field);

    /** Also for a point on the map. */
    UFUNCTION(BlueprintPure, Category = "Samestep|Records")
    static FFixedVector GetVectorField(const FSamestepRecord& Record, const FString& Field);
};
