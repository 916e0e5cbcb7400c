#pragma once

#include "CoreMinimal.h"
#include "Engine/StaticMesh.h"
#include "GameFramework/PlayerController.h"
#include "Materials/MaterialInterface.h"
#include "SamestepCommanderComponent.h"
#include "SamestepOptions.h"
#include "SkirmishController.generated.h"

/** Joins the match, draws it, and has the camera. Its commander selects soldiers and orders them.
 */
UCLASS()
class SKIRMISH_API ASkirmishController : public APlayerController {
    GENERATED_BODY()

public:
    ASkirmishController();
    void PlayerTick(float DeltaTime) override;

private:
    void EnterMatch();
    void AddArmy(int32 Seat, const FLinearColor& Color);
    void DrawRing(const FVector& At, const FColor& Color) const;

    UFUNCTION()
    void ShowClosure(const FSamestepClosure& Closure);

    UPROPERTY()
    TObjectPtr<UStaticMesh> SoldierMesh;

    UPROPERTY()
    TObjectPtr<UMaterialInterface> SoldierMaterial;

    UPROPERTY()
    TObjectPtr<AActor> Overhead;

    UPROPERTY()
    TObjectPtr<USamestepCommanderComponent> Commander;
};
