#pragma once

#include "CoreMinimal.h"
#include "GameFramework/HUD.h"
#include "SkirmishHud.generated.h"

/** Draws the box that the player is dragging. */
UCLASS()
class SKIRMISH_API ASkirmishHud : public AHUD {
    GENERATED_BODY()

public:
    void DrawHUD() override;
};
