#include "CoreMinimal.h"
#include "Modules/ModuleManager.h"
#include "SamestepGame.h"
#include "Simulation/skirmish.hpp"
#include "SkirmishSettings.h"

class FSkirmishModule : public FDefaultGameModuleImpl {
public:
    void StartupModule() override {
        SAMESTEP_REGISTER_MODULE(TEXT("skirmish"), skirmish::define);
        FSamestepGame::RegisterSettings(TEXT("skirmish"), USkirmishSettings::StaticClass());
    }

    void ShutdownModule() override { FSamestepGame::Unregister(TEXT("skirmish")); }
};

IMPLEMENT_PRIMARY_GAME_MODULE(FSkirmishModule, Skirmish, "Skirmish");
