#pragma once

#include "GameFramework/Actor.h"

class ENGINE_API ACameraActor : public AActor {
    STAND_IN_CLASS(ACameraActor, AActor)
};
