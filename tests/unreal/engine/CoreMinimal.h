#pragma once

// These standard libraries do not guard themselves against the macros below, so they come first.
#include <algorithm>
#include <array>
#include <cerrno>
#include <charconv>
#include <chrono>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <deque>
#include <exception>
#include <functional>
#include <initializer_list>
#include <iterator>
#include <limits>
#include <map>
#include <memory>
#include <optional>
#include <random>
#include <set>
#include <string>
#include <string_view>
#include <system_error>
#include <thread>
#include <tuple>
#include <type_traits>
#include <utility>
#include <variant>
#include <vector>

#include <engine_macros.h>
#include <expect.h>

#undef TEXT
#define TEXT(Literal) u##Literal
#ifdef _MSC_VER
#define DLLEXPORT  // There the stand-in is one program.
#else
#define DLLEXPORT __attribute__((visibility("default")))
#endif
#define ENGINE_API DLLEXPORT
#define THIRD_PARTY_INCLUDES_START
#define THIRD_PARTY_INCLUDES_END

using TCHAR = char16_t;
using uint8 = unsigned char;
using uint16 = unsigned short;
using int32 = int;
using uint32 = unsigned int;
using int64 = long long;
using uint64 = unsigned long long;

#include "Containers/Array.h"
#include "Containers/UnrealString.h"
#include "Delegates/Delegate.h"
#include "Logging/LogMacros.h"
#include "Math/Transform.h"
#include "Templates/SharedPointer.h"
