#pragma once

#include "GameFramework/Actor.h"
#include "InputCoreTypes.h"

class ENGINE_API APlayerController : public AActor {
    STAND_IN_CLASS(APlayerController, AActor)
    virtual void PlayerTick(float /*DeltaTime*/) {}
    void SetViewTarget(AActor* NewViewTarget) { StandInViewTarget = NewViewTarget; }
    void SetControlRotation(const FRotator& /*NewRotation*/) {}
    bool IsLocalController() const { return !StandInWire || GetNetMode() == NM_Client; }
    bool IsInputKeyDown(FKey Key) const { return StandInDown.contains(Key); }
    bool WasInputKeyJustPressed(FKey Key) const {
        return IsInputKeyDown(Key) && !StandInWasDown.contains(Key);
    }
    bool GetMousePosition(float& LocationX, float& LocationY) const {
        LocationX = static_cast<float>(StandInMouse.X);
        LocationY = static_cast<float>(StandInMouse.Y);
        return true;
    }
    /** The camera looks down at a slant, without perspective. A pixel is a centimetre at Z = 0. */
    bool DeprojectScreenPositionToWorld(float ScreenX, float ScreenY, FVector& WorldLocation,
                                        FVector& WorldDirection) const {
        WorldDirection = {0.6, 0, -0.8};
        WorldLocation = FVector(ScreenX, ScreenY, 0) - WorldDirection * 4000.0;
        return true;
    }
    bool DeprojectMousePositionToWorld(FVector& WorldLocation, FVector& WorldDirection) const {
        return DeprojectScreenPositionToWorld(static_cast<float>(StandInMouse.X),
                                              static_cast<float>(StandInMouse.Y), WorldLocation,
                                              WorldDirection);
    }
    bool ProjectWorldLocationToScreen(FVector WorldLocation, FVector2D& ScreenLocation) const {
        return ScreenLocation = {WorldLocation.X + WorldLocation.Z * 0.75, WorldLocation.Y}, true;
    }

    uint32 bShowMouseCursor : 1 = 0;
    bool bAutoManageActiveCameraTarget = true;
    UObject* Player = nullptr;

    AActor* StandInViewTarget = nullptr;
    FVector2D StandInMouse{0, 0};
    /** Now, and in the frame before. */
    std::set<FKey> StandInDown, StandInWasDown;
};
