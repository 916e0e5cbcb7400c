// Hosts and guests play over the RPCs of their player controllers.
#include "Engine/Engine.h"
#include "EngineUtils.h"
#include "Materials/MaterialInstanceDynamic.h"
#include "SamestepCrowdComponent.h"
#include "SamestepGame.h"
#include "SamestepSettings.h"
#include "SkirmishController.h"
#include "SkirmishGameMode.h"
#include "SkirmishHud.h"
#include "SkirmishSettings.h"
#include "Stage.h"

struct FCheckNoise {
    std::uint64_t Bits = 0;
};
SAMESTEP_LIST(FCheckNoise, "check.noise", Bits);

struct FCheckCargo {
    std::uint64_t Words[6000] = {};
};
SAMESTEP_COMMAND(FCheckCargo, "check.cargo", Words);

namespace {

// State outside the simulation, with which one world is made to desync.
bool bShouldStray = false;

// 400 KB of state that does not compress, and a command of 48 KB.
void DefineBulk(ss::Builder& Game) {
    Game.list<FCheckNoise>();
    Game.start_system("check.fill", [](ss::Tick& Tick) {
        for (int32 Count = 0; Count != 50000; ++Count)
            Tick.list<FCheckNoise>(ss::world).push({Tick.random().next_u64()});
    });
    Game.on_command([](ss::Tick& Tick, ss::Command<FCheckCargo> Cargo) {
        Tick.list<FCheckNoise>(ss::world).push({Cargo->Words[5999]});
    });
}

void TheSamplePlaysBetweenTwoPlayers() {
    FStage Stage;
    const FMachine& Host = Stage.Add<ASkirmishController>(NM_ListenServer);
    Host.World->SpawnActor<ASkirmishGameMode>()->StartPlay();
    Stage.Play(1);
    EXPECT(!Host->IsPlaying() && Host->GetLocalPlayer() == 1);
    const FMachine& Guest = Stage.AddGuest<ASkirmishController>(Host);
    Stage.Play(2);
    EXPECT(Guest->GetLocalPlayer() == 2 && Guest->GetEntities().Num() == 80);
    EXPECT(Guest->StartRecording(TEXT("guest.replay")));

    std::set<float> Reds;
    for (TActorIterator<AActor> Actor(Guest.World); Actor; ++Actor) {
        const auto* Army = Actor->FindComponentByClass<USamestepCrowdComponent>();
        if (Army && Army->GetInstanceCount() == 40)
            Reds.insert(Cast<UMaterialInstanceDynamic>(Army->StandInMaterial)->StandInColor.R);
    }
    EXPECT(Reds.size() == 2 && Guest.Controller->StandInViewTarget->GetActorLocation().Z > 1000);

    ASkirmishHud* Hud = Guest.World->SpawnActor<ASkirmishHud>();
    Hud->PlayerOwner = Guest.Controller;
    Guest.Controller->StandInMouse = {50, 20};
    Guest.Controller->StandInDown.insert(EKeys::LeftMouseButton);
    Stage.Play(0.1);
    Guest.Controller->StandInMouse = {10, 90};
    Stage.Play(0.1);
    Hud->DrawHUD();
    EXPECT(Hud->StandInRect == std::vector<float>{10, 20, 40, 70});
    Guest.Controller->StandInDown.clear();
    Stage.Play(0.1);

    const auto March = [&Stage](const FMachine& Machine, FVector2D To) {
        Stage.Drag(Machine, EKeys::LeftMouseButton, {0, 0}, {3200, 3200});
        Stage.Drag(Machine, EKeys::RightMouseButton, To, To);
    };
    March(Guest, {1600, 1900});
    Stage.Play(4);
    EXPECT(GEngine->StandInScreen.FindRef(1) == TEXT("Player 1: 0 points"));
    EXPECT(Contains(TCHAR_TO_UTF8(*GEngine->StandInScreen.FindRef(2)), "Player 2: "));
    EXPECT(GEngine->StandInScreen.FindRef(2) != TEXT("Player 2: 0 points"));
    March(Host, {1600, 1300});
    Host.World->bStandInIsPaused = true;
    Stage.Play(12);
    Stage.ExpectInStep(Host, Guest);
    EXPECT(Host->GetEntities().Num() < 80 && Guest->GetClient()->status().agreed_tick > 300);

    const FString Ending = Guest->GetStateHash();
    const FMachine& Watcher = Stage.Add(NM_Standalone);
    EXPECT(Guest->StopRecording() && Watcher->PlayReplay(TEXT("guest.replay")) &&
           Watcher->SetSpeed(1600));
    Stage.Play(2);
    EXPECT(Watcher->GetStateHash() == Ending &&
           Watcher.Closures.at(0).Reason == ESamestepCloseReason::Ended);
    EXPECT(Watcher->SetPaused(true) && Watcher->SeekReplay(100));
    Stage.Play(0.1);
    EXPECT(Watcher->GetSimulationTick() == 100 && Watcher->IsPlaying());
}

void AnotherGameIsTurnedAway() {
    FStage Stage;
    const FMachine& Host = Stage.Add(NM_DedicatedServer);
    const FMachine& Guest = Stage.AddGuest(Host);
    std::vector<FSamestepClosure> Refusals;
    TArray<int32> Seats;
    Host->OnGuestClosed.StandInListen(
        [&](const FSamestepClosure& Closure) { Refusals.push_back(Closure); });
    Host->OnSeatsChanged.StandInListen([&](const TArray<int32>& Taken) { Seats = Taken; });
    FSamestepMatchOptions Options = TwoArmies(2);
    Options.Password = TEXT("sesame");
    EXPECT(!Guest->HostMatch(Options) && Host->HostMatch(Options));

    FSamestepJoinOptions Joining;
    EXPECT(Guest->JoinMatch(Joining));
    Stage.Play(1);
    EXPECT(Guest.Closures.at(0).Reason == ESamestepCloseReason::Password);

    Joining.Password = Options.Password;
    GetMutableDefault<USkirmishSettings>()->HillRadius = 4.5_fx;
    SAMESTEP_REGISTER_MODULE(TEXT("cheat"), [](ss::Builder&) {});
    EXPECT(Guest->JoinMatch(Joining));
    FSamestepGame::Unregister(TEXT("cheat"));
    GetMutableDefault<USkirmishSettings>()->HillRadius = ss::Fixed(4);
    Stage.Play(1);
    const FSamestepClosure Refusal = Guest.Closures.at(1);
    EXPECT(Refusal.Reason == ESamestepCloseReason::Mismatch && Refusal.Differences.Num() == 2);
    EXPECT(Contains(TCHAR_TO_UTF8(*Refusal.Differences[0]), "source cheat"));
    EXPECT(Refusal.Differences[1] == TEXT("skirmish.hillradius: host 4, you 4.5"));
    EXPECT(Refusals.size() == 2 && Refusals[1].Differences == Refusal.Differences &&
           !Guest->IsPlaying());

    EXPECT(Guest->JoinMatch(Joining));
    Stage.Play(1);
    EXPECT(Seats == TArray<int32>{1} && !Guest->StartNow() && Host->StartNow());
    Stage.Play(1);
    Stage.ExpectInStep(Host, Guest);
    EXPECT(Host->GetLocalPlayer() == 0 && Guest->GetLocalPlayer() == 1);

    Host->EndMatch();
    Stage.Play(1);
    EXPECT(Guest.Closures.size() == 3 &&
           Contains(TCHAR_TO_UTF8(*Guest.Closures[2].Message), "the host has ended"));
    // A guest may ask before the host is ready.
    EXPECT(Guest->JoinMatch({}));
    Stage.Play(3);
    EXPECT(Host->HostMatch({}));
    Stage.Play(2);
    Stage.ExpectInStep(Host, Guest);
}

void LargeTransfersStayWithinTheEnginesLimits() {
    SAMESTEP_REGISTER_MODULE(TEXT("bulk"), DefineBulk);
    FStage Stage;
    const FMachine& Host = Stage.Add(NM_ListenServer);
    const FMachine& Lost = Stage.AddGuest(Host);
    EXPECT(Host->HostMatch(TwoArmies(2)) && Lost->JoinMatch({}));
    Stage.Play(2);
    FSamestepJoinOptions Rejoining;
    Rejoining.RejoinToken = Lost->GetRejoinToken();
    Lost.Wire->Cut();
    Lost->Deinitialize();
    Stage.Play(1);
    EXPECT(Host->GetView()->presence(2) == ss::Presence::dropped);

    const FMachine& Guest = Stage.AddGuest(Host);
    EXPECT(Guest->JoinMatch({}));
    Stage.Play(1);
    EXPECT(Guest.Closures.at(0).Reason == ESamestepCloseReason::NoSeat &&
           Guest->JoinMatch(Rejoining));
    Stage.Play(2);
    Guest.Wire->bIsStalled = true;
    Stage.Play(6);
    Guest.Wire->bIsStalled = false;
    Stage.Play(10);
    EXPECT(Guest->IsPlaying() && Guest->GetLocalPlayer() == 2 &&
           Guest.Wire->ReliableBytes > 400000);

    const auto Cargo = std::make_unique<FCheckCargo>();
    Cargo->Words[5999] = 77;
    EXPECT(Guest->Submit(*Cargo) >= 0);
    Stage.Play(8);
    Stage.ExpectInStep(Host, Guest);
    const auto Noise = Guest->GetClient()->view().list<FCheckNoise>(ss::world);
    EXPECT(Noise.size() == 50001 && Noise[50000].Bits == 77);
    EXPECT(Guest.Wire->LargestCall < 980 && Guest.Wire->DroppedBySaturation == 0);
    EXPECT(Guest.Wire->MostBunchesInFlight >= 60 && Guest.Wire->MostBunchesInFlight <= 66);
    FSamestepGame::Unregister(TEXT("bulk"));
}

void ADesyncIsSavedAndHealed() {
    SAMESTEP_REGISTER_MODULE(TEXT("stray"), [](ss::Builder& Game) {
        Game.system("stray.spawn", [](ss::Tick& Tick) {
            if (std::exchange(bShouldStray, false)) Tick.spawn(ss::nobody);
        });
    });
    FStage Stage;
    const FMachine& Host = Stage.Add(NM_ListenServer);
    const FMachine& Guest = Stage.AddGuest(Host);
    int64 BadTick = 0;
    int32 Loads = 0;
    Guest->OnDesync.StandInListen([&](int64 Tick) { BadTick = Tick; });
    Guest->OnLoaded.StandInListen([&](int64) { ++Loads; });
    EXPECT(Host->HostMatch(TwoArmies(2)) && Guest->JoinMatch({}));
    Stage.Play(2);
    EXPECT(Guest->StartRecording(TEXT("healed.replay")));
    // The host's world ticks first in each frame, and only the guest's is to stray.
    bool bHasStrayed = false;
    Host->OnPresent.AddLambda([&] { bShouldStray = !bHasStrayed; });
    Guest->OnPresent.AddLambda([&] { bHasStrayed = !std::exchange(bShouldStray, false); });
    Stage.Play(3);
    EXPECT(BadTick > 0 && Loads == 2 && Guest->StopRecording());
    const std::string Log = StandIn::TakeLog();
    for (const char* Player : {"1", "2"}) {
        EXPECT(Contains(Log, "/Samestep/desync-" + std::to_string(BadTick) + "-player-" + Player +
                                 ".snapshot\n"));
    }
    Stage.ExpectInStep(Host, Guest);
    FSamestepGame::Unregister(TEXT("stray"));
}

void ASavedMatchIsHostedWithPrediction() {
    FStage Stage;
    const FMachine& Host = Stage.Add(NM_ListenServer);
    const FMachine& Guest = Stage.AddGuest(Host);
    EXPECT(Host->StartMatch(TwoArmies(2)));
    Stage.Play(5);
    FSamestepMatchOptions Options;
    Options.SavedMatch = TEXT("hosted.snapshot");
    Options.bWaitForEveryone = true;
    EXPECT(Host->SaveMatch(Options.SavedMatch) && Host->HostMatch(Options));
    GetMutableDefault<USamestepSettings>()->PredictionTicks = 4;
    EXPECT(Guest->JoinMatch({}));
    GetMutableDefault<USamestepSettings>()->PredictionTicks = 0;
    Stage.Play(2);
    EXPECT(Guest->GetSimulationTick() > 100 &&
           Guest->GetFrame()->tick() > Guest->GetSimulationTick());

    TArray<int32> Awaited;
    Host->OnWaiting.StandInListen([&](const TArray<int32>& Players) { Awaited = Players; });
    Guest.Wire->bIsStalled = true;
    Stage.Play(3);
    EXPECT(Awaited == TArray<int32>{2});
    Stage.Play(28);
    EXPECT(Guest.Closures.at(0).Reason == ESamestepCloseReason::TimedOut && Host->IsPlaying());
}

}  // namespace

void CheckNetworkMatches() {
    TheSamplePlaysBetweenTwoPlayers();
    AnotherGameIsTurnedAway();
    LargeTransfersStayWithinTheEnginesLimits();
    ADesyncIsSavedAndHealed();
    ASavedMatchIsHostedWithPrediction();
}
