#pragma once

#include "GameFramework/Actor.h"

class ENGINE_API ASpectatorPawn : public AActor {
    STAND_IN_CLASS(ASpectatorPawn, AActor)
};
