#pragma once

#include "GameFramework/Actor.h"

class APlayerController;

class ENGINE_API AHUD : public AActor {
    STAND_IN_CLASS(AHUD, AActor)
    virtual void DrawHUD() {}
    APlayerController* GetOwningPlayerController() const { return PlayerOwner; }
    void DrawRect(FLinearColor /*RectColor*/, float ScreenX, float ScreenY, float ScreenW,
                  float ScreenH) {
        StandInRect = {ScreenX, ScreenY, ScreenW, ScreenH};
    }

    APlayerController* PlayerOwner = nullptr;
    std::vector<float> StandInRect;
};
