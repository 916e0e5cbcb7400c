#pragma once

#include "GameFramework/Actor.h"
#include "InputCoreTypes.h"

class ENGINE_API APlayerController : public AActor {
    STAND_IN_CLASS(APlayerController, AActor)
    virtual void PlayerTick(float /*DeltaTime*/) {}
    void SetControlRotation(const FRotator& /*NewRotation*/) {}
    bool IsLocalController() const { return !StandInWire || GetNetMode() == NM_Client; }
    bool WasInputKeyJustPressed(FKey) const { return StandInClick.has_value(); }
    /** From a camera that looks down at a slant. */
    bool DeprojectMousePositionToWorld(FVector& WorldLocation, FVector& WorldDirection) const {
        WorldDirection = {0.6, 0, -0.8};
        WorldLocation = StandInClick.value_or(FVector()) - WorldDirection * 2000.0;
        return true;
    }

    uint32 bShowMouseCursor : 1 = 0;
    UObject* Player = nullptr;

    /** Where on the ground the next frame's click lands. */
    std::optional<FVector> StandInClick;
};
