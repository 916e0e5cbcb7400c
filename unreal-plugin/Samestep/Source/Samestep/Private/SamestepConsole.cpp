// The console commands. Each acts on the world whose console it is typed into.
#include "Engine/World.h"
#include "HAL/IConsoleManager.h"
#include "Portable/text.hpp"
#include "SamestepGame.h"
#include "SamestepStrings.h"
#include "SamestepSubsystem.h"

namespace SamestepConsole {
namespace {

using FRun = void (*)(USamestepSubsystem&, const FString& Argument);

FConsoleCommandWithWorldAndArgsDelegate InWorld(FRun Run, const TCHAR* DefaultArgument) {
    return FConsoleCommandWithWorldAndArgsDelegate::CreateLambda(
        [Run, DefaultArgument](const TArray<FString>& Arguments, UWorld* World) {
            if (auto* Subsystem = UWorld::GetSubsystem<USamestepSubsystem>(World)) {
                Run(*Subsystem, Arguments.IsEmpty() ? FString(DefaultArgument)
                                                    : FString::Join(Arguments, TEXT(" ")));
            } else {
                UE_LOG(LogSamestep, Error, TEXT("This command needs a world that is being played"));
            }
        });
}

void TellPath(bool bHasWorked, const FString& File) {
    if (bHasWorked) {
        UE_LOG(LogSamestep, Display, TEXT("%s"), *SamestepStrings::SavedPath(File));
    }
}

void PrintHash(USamestepSubsystem& Subsystem, const FString&) {
    if (!Subsystem.GetFrame()) {
        UE_LOG(LogSamestep, Error, TEXT("This world has no match"));
        return;
    }
    UE_LOG(LogSamestep, Display, TEXT("tick %lld hash %s"), Subsystem.GetSimulationTick(),
           *Subsystem.GetStateHash());
}

void PrintManifest(const TArray<FString>&, UWorld* World) {
    const auto* Subsystem = UWorld::GetSubsystem<USamestepSubsystem>(World);
    const ss::Definition* Playing = Subsystem ? Subsystem->GetDefinition() : nullptr;
    const ss::Result<ss::Definition> Game = Playing ? *Playing : FSamestepGame::Freeze();
    if (!Game) {
        UE_LOG(LogSamestep, Error, TEXT("%s"), *SamestepStrings::FromUtf8(Game.error().message));
        return;
    }
    const std::string Text = std::string(Game->manifest()) + "fingerprint " + Game->fingerprint();
    for (const std::string_view Line : ss::unreal::split(Text, '\n')) {
        UE_LOG(LogSamestep, Display, TEXT("%s"), *SamestepStrings::FromUtf8(std::string(Line)));
    }
}

void Save(USamestepSubsystem& Subsystem, const FString& File) {
    TellPath(Subsystem.SaveMatch(File), File);
}

void Record(USamestepSubsystem& Subsystem, const FString& File) {
    TellPath(Subsystem.StartRecording(File), File);
}

void StopRecording(USamestepSubsystem& Subsystem, const FString&) { Subsystem.StopRecording(); }

void Export(USamestepSubsystem& Subsystem, const FString& Name) {
    TellPath(Subsystem.ExportScenario(Name), Name + TEXT(".toml"));
}

void SetParallel(USamestepSubsystem& Subsystem, const FString& Choice) {
    if (Choice == TEXT("0") || Choice == TEXT("1")) {
        Subsystem.SetParallel(Choice == TEXT("1"));
    } else {
        UE_LOG(LogSamestep, Error, TEXT("Samestep.Parallel takes 0 or 1"));
    }
}

void Show(USamestepSubsystem& Subsystem, const FString& Id) { Subsystem.ShowDrawing(Id); }

void Hide(USamestepSubsystem& Subsystem, const FString& Id) { Subsystem.ShowDrawing(Id, false); }

const FAutoConsoleCommandWithWorldAndArgs Commands[] = {
    {TEXT("Samestep.Show"), TEXT("ID Shows a debug drawing."), InWorld(Show, TEXT(""))},
    {TEXT("Samestep.Hide"), TEXT("ID Hides a debug drawing."), InWorld(Hide, TEXT(""))},
    {TEXT("Samestep.Hash"), TEXT("Prints the tick and its state hash."),
     InWorld(PrintHash, TEXT(""))},
    {TEXT("Samestep.Manifest"), TEXT("Prints the game's manifest and fingerprint."),
     FConsoleCommandWithWorldAndArgsDelegate::CreateStatic(&PrintManifest)},
    {TEXT("Samestep.Save"), TEXT("[FILE] Saves the match."), InWorld(Save, TEXT("match.snapshot"))},
    {TEXT("Samestep.Record"), TEXT("[FILE] Records the match from now on."),
     InWorld(Record, TEXT("match.replay"))},
    {TEXT("Samestep.StopRecording"), TEXT("Finishes the recording."),
     InWorld(StopRecording, TEXT(""))},
    {TEXT("Samestep.Export"), TEXT("[NAME] Writes the match as a scenario for the command line."),
     InWorld(Export, TEXT("exported"))},
    {TEXT("Samestep.Parallel"), TEXT("0|1 Runs systems on the game thread, or on the task system."),
     InWorld(SetParallel, TEXT(""))},
};

}  // namespace
}  // namespace SamestepConsole
