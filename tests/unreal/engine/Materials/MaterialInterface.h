#pragma once

#include "UObject/Object.h"

class ENGINE_API UMaterialInterface : public UObject {
    STAND_IN_CLASS(UMaterialInterface, UObject)
};
