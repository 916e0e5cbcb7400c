// Plays the engine's part for the plugin and the sample. Its arguments are the project's Saved
// folder, and the address and the certificate of a relay.
#include "Modules/ModuleManager.h"
#include "Stage.h"

int main(int Count, char** Arguments) {
    EXPECT(Count == 4);
    StandIn::SetSavedFolder(Arguments[1]);
    for (const char* Name : {"Samestep", "Skirmish"}) {
        FModuleManager::LoadModuleChecked<IModuleInterface>(Name).StartupModule();
    }
    EXPECT(StandIn::RunAutomationTests() == (WITH_DEV_AUTOMATION_TESTS ? 4 : 0));
    CheckValues();
    CheckSettingsAndContent();
    CheckLocalMatches();
    CheckLevels();
    CheckStrategyTools();
    CheckNetworkMatches();
    CheckHosts();
    CheckRelayMatches(Arguments[2], Arguments[3]);
    ExportMatch();
    FModuleManager::LoadModuleChecked<IModuleInterface>("Skirmish").ShutdownModule();
}
