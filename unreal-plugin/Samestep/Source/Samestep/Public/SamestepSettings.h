#pragma once

#include "CoreMinimal.h"
#include "Engine/DeveloperSettings.h"
#include "SamestepContent.h"
#include "UObject/SoftObjectPtr.h"
#include "SamestepSettings.generated.h"

/** A settings class, of any plugin, whose config properties become settings of the simulation. */
USTRUCT()
struct SAMESTEP_API FSamestepSettingsClass {
    GENERATED_BODY()

    /** Begins each setting's ID. Keep it when the class is renamed. */
    UPROPERTY(EditAnywhere, Category = "Samestep")
    FString Id;

    UPROPERTY(EditAnywhere, Category = "Samestep")
    TSoftClassPtr<UDeveloperSettings> Class;
};

/** What is under Game is in the fingerprint. What is under Local is each machine's own. */
UCLASS(Config = Game, DefaultConfig, meta = (DisplayName = "Samestep"))
class SAMESTEP_API USamestepSettings : public UDeveloperSettings {
    GENERATED_BODY()

public:
    FName GetCategoryName() const override { return TEXT("Plugins"); }

    /** Ticks in a second. */
    UPROPERTY(Config, EditAnywhere, Category = "Game", meta = (ClampMin = 1, ClampMax = 1000))
    int32 TickRate = 20;

    /** Unit types, and rows of any other content table. */
    UPROPERTY(Config, EditAnywhere, Category = "Game")
    TArray<TSoftObjectPtr<USamestepRow>> Content;

    /** Settings classes beyond those that modules register. */
    UPROPERTY(Config, EditAnywhere, Category = "Game")
    TArray<FSamestepSettingsClass> SettingsClasses;

    /** Whether parallel systems run on Unreal's task system. It changes no result. */
    UPROPERTY(Config, EditAnywhere, Category = "Local")
    bool bParallel = true;

    /** How far what is shown may run ahead of the confirmed world; 0 is no prediction. */
    UPROPERTY(Config, EditAnywhere, Category = "Local", meta = (ClampMin = 0, ClampMax = 64))
    int32 PredictionTicks = 0;

    /** How long the other side may be silent, as while it loads. */
    UPROPERTY(Config, EditAnywhere, Category = "Local", meta = (ClampMin = 1))
    int32 TimeoutSeconds = 30;

    /** The most that is sent to one peer. Keep it below the net driver's MaxClientRate. */
    UPROPERTY(Config, EditAnywhere, Category = "Local", meta = (ClampMin = 1000))
    int32 BytesPerSecond = 60000;
};
