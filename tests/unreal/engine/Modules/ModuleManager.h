#pragma once

#include "CoreMinimal.h"

class ENGINE_API IModuleInterface {
public:
    virtual ~IModuleInterface() = default;
    virtual void StartupModule() {}
    virtual void ShutdownModule() {}
};

class FDefaultModuleImpl : public IModuleInterface {};
class FDefaultGameModuleImpl : public FDefaultModuleImpl {};

namespace StandIn {
ENGINE_API IModuleInterface*& ModuleNamed(const FName& Name);
}

struct FModuleManager {
    template <class T>
    static T* GetModulePtr(const FName& Name) {
        return static_cast<T*>(StandIn::ModuleNamed(Name));
    }
    template <class T>
    static T& LoadModuleChecked(const FName& Name) {
        return EXPECT(GetModulePtr<T>(Name)), *GetModulePtr<T>(Name);
    }
};

#define IMPLEMENT_MODULE(FModule, Name)                 \
    static FModule Name##Instance;                      \
    [[maybe_unused]] static const bool Name##IsLoaded = \
        (StandIn::ModuleNamed(#Name) = &Name##Instance);
#define IMPLEMENT_PRIMARY_GAME_MODULE(FModule, Name, Game) IMPLEMENT_MODULE(FModule, Name)
