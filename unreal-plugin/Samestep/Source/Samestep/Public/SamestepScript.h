#pragma once

#include "CoreMinimal.h"
#include "Engine/DataAsset.h"
#include "SamestepScript.generated.h"

/** A module from `samestep script build`, or any other WebAssembly script. It travels with the
 * match. */
UCLASS(BlueprintType)
class SAMESTEP_API USamestepScript : public UDataAsset {
    GENERATED_BODY()

public:
    /** Reads File into this asset. Save the asset afterwards. */
    UFUNCTION(CallInEditor, Category = "Script")
    void Import();

    /** The .wasm file, from the project's folder. */
    UPROPERTY(EditAnywhere, Category = "Script")
    FString File;

    /** The name under which its storage is kept. If it is empty, Import gives it the file's. */
    UPROPERTY(EditAnywhere, Category = "Script")
    FString ScriptName;

    UPROPERTY()
    TArray<uint8> Module;
};
