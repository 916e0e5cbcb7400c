#pragma once

#include "UObject/Object.h"

class ENGINE_API UDeveloperSettings : public UObject {
    STAND_IN_CLASS(UDeveloperSettings, UObject)
    virtual FName GetCategoryName() const { return TEXT("Game"); }
};
