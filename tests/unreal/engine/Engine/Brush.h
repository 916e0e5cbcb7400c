#pragma once

#include "GameFramework/Actor.h"

class ENGINE_API ABrush : public AActor {
    STAND_IN_CLASS(ABrush, AActor)
    bool IsVolumeBrush() const { return bStandInIsVolume; }

    bool bStandInIsVolume = false;
};
