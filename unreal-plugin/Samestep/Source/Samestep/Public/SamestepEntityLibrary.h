#pragma once

#include "CoreMinimal.h"
#include "Kismet/BlueprintFunctionLibrary.h"
#include "SamestepFixed.h"
#include "SamestepEntityLibrary.generated.h"

/** Handles to entities. The subsystem reads what they refer to. */
UCLASS(meta = (BlueprintThreadSafe))
class SAMESTEP_API USamestepEntityLibrary : public UBlueprintFunctionLibrary {
    GENERATED_BODY()

public:
    UFUNCTION(BlueprintPure, Category = "Samestep|Entity")
    static bool IsNullEntity(FSamestepEntity Entity) { return Entity.IsNull(); }

    /** Exact text. */
    UFUNCTION(BlueprintPure, Category = "Samestep|Entity",
              meta = (CompactNodeTitle = "->", BlueprintAutocast))
    static FString Conv_EntityToString(FSamestepEntity Value) { return Value.ToString(); }

    UFUNCTION(BlueprintPure, Category = "Samestep|Entity")
    static bool ParseEntity(const FString& Text, FSamestepEntity& Value) {
        Value = FSamestepEntity();
        return Value.InitFromString(Text);
    }

    UFUNCTION(BlueprintPure, Category = "Samestep|Entity", meta = (CompactNodeTitle = "=="))
    static bool EqualEqual_EntityEntity(FSamestepEntity A, FSamestepEntity B) { return A == B; }

    UFUNCTION(BlueprintPure, Category = "Samestep|Entity", meta = (CompactNodeTitle = "!="))
    static bool NotEqual_EntityEntity(FSamestepEntity A, FSamestepEntity B) { return A != B; }
};
