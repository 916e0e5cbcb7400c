#pragma once

#include "GameFramework/Actor.h"

class ENGINE_API AGameModeBase : public AActor {
    STAND_IN_CLASS(AGameModeBase, AActor)
    virtual void StartPlay() {}

    UClass* PlayerControllerClass = nullptr;
    UClass* HUDClass = nullptr;
    UClass* DefaultPawnClass = nullptr;
};
