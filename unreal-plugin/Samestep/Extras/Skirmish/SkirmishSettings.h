#pragma once

#include "CoreMinimal.h"
#include "Engine/DeveloperSettings.h"
#include "SamestepFixed.h"
#include "SkirmishSettings.generated.h"

/** Every property here is in the fingerprint. */
UCLASS(Config = Game, DefaultConfig, meta = (DisplayName = "Skirmish"))
class SKIRMISH_API USkirmishSettings : public UDeveloperSettings {
    GENERATED_BODY()

public:
    /** In metres. */
    UPROPERTY(Config, EditAnywhere, Category = "Hill")
    FFixedPoint HillRadius = ss::Fixed(4);

    /** For each soldier on the hill. */
    UPROPERTY(Config, EditAnywhere, Category = "Hill")
    int32 PointsPerSecond = 1;
};
