#pragma once

struct FLogCategory {
    const char* Name;
};

namespace StandIn {
enum class EVerbosity { Error, Warning, Display, Log };
ENGINE_API void Log(const FLogCategory& Category, EVerbosity Verbosity, const FString& Line);
}  // namespace StandIn

#define DECLARE_LOG_CATEGORY_EXTERN(Category, Default, Most) extern const FLogCategory Category
#define DEFINE_LOG_CATEGORY(Category) const FLogCategory Category = {#Category}
// A block, as in the engine, so it cannot stand before an `else` without braces.
#define UE_LOG(Category, Verbosity, ...) \
    { StandIn::Log(Category, StandIn::EVerbosity::Verbosity, FString::Printf(__VA_ARGS__)); }
