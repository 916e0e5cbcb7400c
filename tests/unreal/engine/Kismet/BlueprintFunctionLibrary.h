#pragma once

#include "UObject/Object.h"

class ENGINE_API UBlueprintFunctionLibrary : public UObject {
    STAND_IN_CLASS(UBlueprintFunctionLibrary, UObject)
};
