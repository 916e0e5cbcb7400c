#pragma once

#include "CoreMinimal.h"
#include "Engine/StaticMesh.h"
#include "GameFramework/PlayerController.h"
#include "SamestepOptions.h"
#include "SkirmishController.generated.h"

/** Joins the match, draws it, and sends its player's soldiers to wherever is clicked. */
UCLASS()
class SKIRMISH_API ASkirmishController : public APlayerController {
    GENERATED_BODY()

public:
    ASkirmishController();
    void PlayerTick(float DeltaTime) override;

private:
    void EnterMatch();
    void MarchToCursor();

    UFUNCTION()
    void ShowClosure(const FSamestepClosure& Closure);

    UPROPERTY()
    TObjectPtr<UStaticMesh> SoldierMesh;

    bool bHasEntered = false;
};
