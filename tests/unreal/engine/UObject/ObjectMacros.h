#pragma once

#include "CoreMinimal.h"

#define UCLASS(...)
#define USTRUCT(...)
#define UENUM(...)
#define UPROPERTY(...)
#define UFUNCTION(...)
#define UPARAM(...)
// The header tool defines one macro for each body, named after its file and line.
#define STAND_IN_JOIN_NOW(File, Line) File##_##Line##_BODY
#define STAND_IN_JOIN(File, Line) STAND_IN_JOIN_NOW(File, Line)
#define GENERATED_BODY() STAND_IN_JOIN(CURRENT_FILE_ID, __LINE__)

/** The body of one of the stand-in's own classes, none of which has properties. */
#define STAND_IN_CLASS(Name, Base)                                                            \
public:                                                                                       \
    using Super = Base;                                                                       \
    static UClass* StaticClass() { return StandIn::EngineClass(#Name, Base::StaticClass()); } \
    UClass* GetClass() const override { return StaticClass(); }

enum EPropertyFlags : uint64 {
    CPF_None = 0,
    CPF_Config = 1,
    CPF_Transient = 2,
    CPF_EditorOnly = 4,
    CPF_Deprecated = 8
};

class FOutputDevice;
class FProperty;
class UClass;
class UObject;
class UScriptStruct;
class UWorld;

namespace StandIn {
ENGINE_API UClass* EngineClass(const char* Name, const UClass* Super);
/** Generated code specialises it, as the friend of each reflected type. */
template <class T>
struct TReflected;
}  // namespace StandIn
