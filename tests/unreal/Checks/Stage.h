// Worlds that run side by side in one process, as in play-in-editor.
#pragma once

#include "Engine/GameInstance.h"
#include "SamestepSubsystem.h"
#include "StandIn/Harness.h"

inline bool Contains(const std::string& Text, const std::string& Part) {
    if (Text.find(Part) != std::string::npos) return true;
    std::fprintf(stderr, "\"%s\" is not in:\n%s\n", Part.c_str(), Text.c_str());
    return false;
}

struct FMachine {
    UWorld* World = nullptr;
    USamestepSubsystem* Samestep = nullptr;
    APlayerController* Controller = nullptr;
    StandIn::FWire* Wire = nullptr;
    std::vector<FSamestepClosure> Closures;

    USamestepSubsystem* operator->() const { return Samestep; }
    bool HasFailedWith(const char* Part) const {
        return Contains(TCHAR_TO_UTF8(*Samestep->GetError()), Part);
    }
};

class FStage {
public:
    FStage() = default;
    FStage(const FStage&) = delete;
    ~FStage() {
        for (const FMachine& Machine : Machines) {
            if (!Machine->bStandInIsDestroyed) Machine->Deinitialize();
        }
    }

    template <class FController = APlayerController>
    FMachine& Add(ENetMode NetMode) {
        FMachine& Machine = Machines.emplace_back();
        Machine.World = NewObject<UWorld>();
        Machine.World->StandInNetMode = NetMode;
        Machine.World->StandInGameInstance = NewObject<UGameInstance>();
        Machine.World->StandInSubsystem = Machine.Samestep =
            NewObject<USamestepSubsystem>(Machine.World);
        Machine->OnClosed.StandInListen(
            [&Machine](const FSamestepClosure& Closure) { Machine.Closures.push_back(Closure); });
        if (NetMode != NM_DedicatedServer)
            Machine.Controller = AddController<FController>(*Machine.World);
        return Machine;
    }

    /** A client that has logged in to a server. */
    template <class FController = APlayerController>
    FMachine& AddGuest(const FMachine& Server) {
        FMachine& Guest = Add<FController>(NM_Client);
        Guest.Wire =
            &Wires.emplace_back(*AddController<FController>(*Server.World), *Guest.Controller);
        return Guest;
    }

    void Play(double Seconds) {
        for (long Frames = std::lround(Seconds / StandIn::FrameSeconds); Frames != 0; --Frames) {
            StandIn::AdvanceClock(StandIn::FrameSeconds);
            for (StandIn::FWire& Wire : Wires) Wire.Tick();
            for (const FMachine& Machine : Machines) StandIn::TickWorld(*Machine.World);
        }
    }

    /** Presses a mouse button over one point of the ground, and lets go of it over another. */
    void Drag(const FMachine& Machine, FKey Button, FVector2D From, FVector2D To) {
        Machine.Controller->StandInMouse = From;
        Machine.Controller->StandInDown.insert(Button);
        Play(StandIn::FrameSeconds);
        Machine.Controller->StandInMouse = To;
        Machine.Controller->StandInDown.erase(Button);
        Play(StandIn::FrameSeconds);
    }

    /** Pauses, so that both stand on one tick. */
    void ExpectInStep(const FMachine& Host, const FMachine& Guest) {
        EXPECT(Host->SetPaused(true));
        Play(2);
        EXPECT(Host->IsPlaying() && Guest->IsPlaying() && Host->GetSimulationTick() > 0);
        EXPECT(Host->GetSimulationTick() == Guest->GetSimulationTick());
        EXPECT(Host->GetStateHash() == Guest->GetStateHash());
        EXPECT(Host->SetPaused(false));
    }

private:
    template <class FController>
    static APlayerController* AddController(UWorld& World) {
        return World.StandInControllers.emplace_back(World.SpawnActor<FController>());
    }

    std::deque<FMachine> Machines;
    std::deque<StandIn::FWire> Wires;
};

template <class FComponent>
FComponent* SpawnWith(const FMachine& Machine, AActor* Actor = nullptr) {
    FComponent* Component =
        NewObject<FComponent>(Actor ? Actor : Machine.World->SpawnActor<AActor>());
    Component->RegisterComponent();
    return Component;
}

/** Player 1's units stand near (16, 6), and player 2's near (16, 26). */
inline FSamestepMatchOptions TwoArmies(int32 Count, const TCHAR* UnitType = TEXT("soldier")) {
    FSamestepMatchOptions Options;
    Options.Players = 2;
    Options.StartingUnits = {{1, UnitType, Count, ss::Vector{16, 6, 0}},
                             {2, UnitType, Count, ss::Vector{16, 26, 0}}};
    return Options;
}

void CheckValues();
void CheckSettingsAndContent();
void CheckLocalMatches();
void CheckLevels();
void CheckStrategyTools();
void CheckNetworkMatches();
void CheckHosts();
void CheckRelayMatches(const FString& Address, const FString& Certificate);
/** Exports a match, and prints what the command line must reproduce. */
void ExportMatch();
