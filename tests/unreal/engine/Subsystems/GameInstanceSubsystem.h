#pragma once

#include "UObject/Object.h"

class ENGINE_API UGameInstanceSubsystem : public UObject {
    STAND_IN_CLASS(UGameInstanceSubsystem, UObject)
};
