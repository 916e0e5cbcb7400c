// The library's C++ layer, for code that includes the engine's headers too.
#pragma once

#include "CoreMinimal.h"

THIRD_PARTY_INCLUDES_START
#include <samestep.hpp>
THIRD_PARTY_INCLUDES_END
