#pragma once

#include "CoreMinimal.h"
#include "GameFramework/GameModeBase.h"
#include "SamestepOptions.h"
#include "SkirmishGameMode.generated.h"

/** Starts the match: alone in a standalone game, and otherwise as its host. */
UCLASS()
class SKIRMISH_API ASkirmishGameMode : public AGameModeBase {
    GENERATED_BODY()

public:
    ASkirmishGameMode();

    void StartPlay() override;

    UPROPERTY(EditAnywhere, Category = "Skirmish")
    FSamestepMatchOptions Match;
};
