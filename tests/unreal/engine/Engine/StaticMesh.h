#pragma once

#include "UObject/Object.h"

class ENGINE_API UStaticMesh : public UObject {
    STAND_IN_CLASS(UStaticMesh, UObject)
};
