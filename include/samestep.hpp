// The C++ interface of Samestep: header-only C++17 over the C interface in samestep.h.
//
// Include this file. For the command-line tools or the determinism checks, include
// <samestep/tools.hpp> or <samestep/checks.hpp>. The layout of the other headers may change, and so
// may the `detail` namespaces and any macro that the manual does not name.
//
// A call that can fail gives a `Result`. `handle()`, `to_c()`, `from_c()` and the constructors that
// take an `ss_` type lead to and from the C interface. Lengths are metres, and angles radians.
#pragma once

#include "samestep.h"
#include "samestep/ascii.hpp"
#include "samestep/authority.hpp"
#include "samestep/builder.hpp"
#include "samestep/client.hpp"
#include "samestep/fixed.hpp"
#include "samestep/functions.hpp"
#include "samestep/literal.hpp"
#include "samestep/new_units.hpp"
#include "samestep/parallel.hpp"
#include "samestep/quaternion.hpp"
#include "samestep/quic.hpp"
#include "samestep/random.hpp"
#include "samestep/replay.hpp"
#include "samestep/rts.hpp"
#include "samestep/scenario.hpp"
#include "samestep/scenario_keys.hpp"
#include "samestep/scripts.hpp"
#include "samestep/session.hpp"
#include "samestep/shapes.hpp"
#include "samestep/simulation.hpp"
#include "samestep/squared.hpp"
#include "samestep/sync_check.hpp"
#include "samestep/transform.hpp"
#include "samestep/types.hpp"
#include "samestep/vector.hpp"
#include "samestep/vector2.hpp"
