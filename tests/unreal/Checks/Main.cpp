// Plays the engine's part for the plugin and the sample. Its argument is the project's Saved
// folder.
#include "Modules/ModuleManager.h"
#include "Stage.h"

int main(int Count, char** Arguments) {
    EXPECT(Count == 2);
    StandIn::SetSavedFolder(Arguments[1]);
    for (const char* Name : {"Samestep", "Skirmish"}) {
        FModuleManager::LoadModuleChecked<IModuleInterface>(Name).StartupModule();
    }
    EXPECT(StandIn::RunAutomationTests() == (WITH_DEV_AUTOMATION_TESTS ? 4 : 0));
    CheckValues();
    CheckSettingsAndContent();
    CheckLocalMatches();
    CheckNetworkMatches();
    ExportMatch();
    FModuleManager::LoadModuleChecked<IModuleInterface>("Skirmish").ShutdownModule();
}
