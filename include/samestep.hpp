// The C++ interface of Samestep: header-only C++17 over the C interface in samestep.h.
#pragma once

#include "samestep.h"
#include "samestep/ascii.hpp"
#include "samestep/builder.hpp"
#include "samestep/fixed.hpp"
#include "samestep/functions.hpp"
#include "samestep/literal.hpp"
#include "samestep/quaternion.hpp"
#include "samestep/random.hpp"
#include "samestep/rts.hpp"
#include "samestep/scenario.hpp"
#include "samestep/shapes.hpp"
#include "samestep/simulation.hpp"
#include "samestep/squared.hpp"
#include "samestep/transform.hpp"
#include "samestep/vector.hpp"
#include "samestep/vector2.hpp"
