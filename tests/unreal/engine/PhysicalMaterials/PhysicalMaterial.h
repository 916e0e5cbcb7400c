#pragma once

#include "UObject/Object.h"

class ENGINE_API UPhysicalMaterial : public UObject {
    STAND_IN_CLASS(UPhysicalMaterial, UObject)
};
