#pragma once

#include "UObject/Object.h"

class ENGINE_API UDataAsset : public UObject {
    STAND_IN_CLASS(UDataAsset, UObject)
};
