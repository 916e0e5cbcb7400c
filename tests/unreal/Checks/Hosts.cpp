// What a host does for its guests, as a referee and with bots, and what they do without it.
#include "SamestepCrowdComponent.h"
#include "SamestepGame.h"
#include "Stage.h"

namespace {

void AMatchSurvivesItsListenServer() {
    FStage Stage;
    const FMachine& Host = Stage.Add(NM_ListenServer);
    const FMachine *Second = &Stage.AddGuest(Host), *Third = &Stage.AddGuest(Host);
    FSamestepMatchOptions Options = TwoArmies(3);
    Options.Players = 3;
    EXPECT(Host->HostMatch(Options) && (*Second)->JoinMatch({}) && (*Third)->JoinMatch({}));
    Stage.Play(3);
    EXPECT(!(*Second)->ResumeMatch() && Second->HasFailedWith("no match has lost its host"));
    const int64 Before = (*Second)->GetSimulationTick();

    // The server dies. The engine takes one guest to another world at once; the other times out.
    Second->Wire->bIsStalled = Third->Wire->bIsStalled = true;
    Host->Deinitialize();
    (*Second)->Deinitialize();
    int32 Successor = 0, Appeared = 0;
    (*Third)->OnHostLost.StandInListen([&](int32 Player) { Successor = Player; });
    Stage.Play(31);
    EXPECT(Successor == 2);
    (*Third)->Deinitialize();

    const FMachine& Heir = Stage.Add(NM_ListenServer);
    const FMachine& Guest = Stage.AddGuest(Heir);
    Heir.World->StandInGameInstance = Second->World->GetGameInstance();
    Guest.World->StandInGameInstance = Third->World->GetGameInstance();
    Heir->OnEntityAppeared.StandInListen([&](FSamestepEntity) { ++Appeared; });
    int64 LoadedTick = 0;
    Heir->OnLoaded.StandInListen([&](int64 Tick) { LoadedTick = Tick; });
    auto* Crowd = SpawnWith<USamestepCrowdComponent>(Heir);
    EXPECT(Heir->CanResumeMatch() && Heir->GetSuccessor() == Heir->GetLocalPlayer());
    EXPECT(Heir->ResumeMatch() && Guest->ResumeMatch() && !Guest->CanResumeMatch());
    Stage.Play(StandIn::FrameSeconds);
    EXPECT(LoadedTick == Before && Crowd->GetInstanceCount() == 6);
    Stage.Play(20);
    EXPECT(Heir->Submit(ss::rts::Order::move_to({30, 26}), Heir->GetEntities(2)) >= 0);
    Stage.Play(5);
    Stage.ExpectInStep(Heir, Guest);
    EXPECT(Guest->GetLocalPlayer() == 3 && Guest->GetSimulationTick() > Before + 80 &&
           Appeared == 6);
    EXPECT(Guest->PickEntities(ss::Vector{27, 20, 0}, ss::Vector{33, 30, 0}).Num() == 3);
}

void AMatchSurvivesAHostWhoQuits() {
    FStage Stage;
    const FMachine& Host = Stage.Add(NM_ListenServer);
    const FMachine& Guest = Stage.AddGuest(Host);
    int32 Successor = 0;
    Guest->OnHostLost.StandInListen([&](int32 Player) { Successor = Player; });
    EXPECT(Host->HostMatch(TwoArmies(1)) && Guest->JoinMatch({}));
    Stage.Play(2);
    Host->Deinitialize();
    Stage.Play(1);
    EXPECT(Successor == 2);
    const int64 Before = Guest->GetSimulationTick();
    Guest->Deinitialize();
    const FMachine& Heir = Stage.Add(NM_ListenServer);
    Heir.World->StandInGameInstance = Guest.World->GetGameInstance();
    EXPECT(Heir->ResumeMatch());
    Stage.Play(4);
    EXPECT(Heir->IsPlaying() && Heir->GetSimulationTick() > Before + 30);
}

/** Games that are built from now on have one fingerprint, but differ on tick 40 by bStrays. */
void RegisterStraying(bool bStrays) {
    FSamestepGame::Unregister(TEXT("stray"));
    SAMESTEP_REGISTER_MODULE(TEXT("stray"), [bStrays](ss::Builder& Game) {
        Game.system("stray.spawn", [bStrays](ss::Tick& Tick) {
            if (bStrays && Tick.tick() == 40) Tick.spawn(ss::nobody);
        });
    });
}

void ADuelCannotTellWhoIsWrong() {
    FStage Stage;
    const FMachine& Host = Stage.Add(NM_ListenServer);
    const FMachine& Guest = Stage.AddGuest(Host);
    std::vector<int64> Ticks;
    for (const FMachine* Machine : {&Host, &Guest})
        (*Machine)->OnUnresolvedDesync.StandInListen([&](int64 Tick) { Ticks.push_back(Tick); });
    RegisterStraying(false);
    EXPECT(Host->HostMatch(TwoArmies(1)));
    RegisterStraying(true);
    EXPECT(Guest->JoinMatch({}));
    Stage.Play(5);
    EXPECT(Ticks == std::vector<int64>{40, 40});
    FSamestepGame::Unregister(TEXT("stray"));
}

void ADedicatedServerOverrulesAllItsGuests() {
    FStage Stage;
    const FMachine& Server = Stage.Add(NM_DedicatedServer);
    const FMachine &First = Stage.AddGuest(Server), &Second = Stage.AddGuest(Server);
    int64 BadTick = 0;
    First->OnDesync.StandInListen([&](int64 Tick) { BadTick = Tick; });
    First->OnUnresolvedDesync.StandInListen([&](int64) { BadTick = -1; });
    RegisterStraying(false);
    EXPECT(Server->HostMatch(TwoArmies(1)));
    RegisterStraying(true);
    EXPECT(First->JoinMatch({}) && Second->JoinMatch({}));
    Stage.Play(6);
    Stage.ExpectInStep(Server, First);
    Stage.ExpectInStep(Server, Second);
    EXPECT(BadTick == 40 && First->GetClient()->view().entity_count() == 2);
    FSamestepGame::Unregister(TEXT("stray"));
}

void BotsPlayAloneAndOnAHost() {
    SAMESTEP_REGISTER_MODULE(TEXT("bots"), [](ss::Builder& Game) {
        Game.bot("walker", [](ss::BotTurn& Turn) {
            Turn.submit(ss::rts::Order::move_to({30, 26}), Turn.frame().pick({{0, 20}, {32, 32}}));
        });
    });
    FStage Stage;
    const FMachine &Alone = Stage.Add(NM_Standalone), &Host = Stage.Add(NM_ListenServer);
    const FMachine& Guest = Stage.AddGuest(Host);
    FSamestepMatchOptions Options = TwoArmies(1);
    Options.Players = Options.StartingUnits[1].Player = 3;
    FSamestepJoinOptions Joining;
    Joining.Team = 4;
    EXPECT(Alone->StartMatch(Options) && Host->HostMatch(Options) && Guest->JoinMatch(Joining));
    EXPECT(!Alone->SetBot(3, TEXT("waker")) && Alone.HasFailedWith("waker"));
    Stage.Play(1);
    EXPECT(Host->ChooseFaction({}, 2) && Host->StartNow());
    Stage.Play(1);
    EXPECT(!Host->SetBot(2, TEXT("walker")) && Host.HasFailedWith("vacant seat"));
    EXPECT(!Guest->SetBot(3, TEXT("walker")));
    EXPECT(Alone->SetBot(3, TEXT("walker")) && Host->SetBot(3, TEXT("walker")));
    Stage.Play(2);
    const ss::View Seen = Guest->GetClient()->view();
    EXPECT(Seen.team(1) == 2 && Seen.team(2) == 4);
    EXPECT(Host->GetLocalPlayer() == 1);
    for (const FMachine* Machine : {&Alone, &Guest})
        EXPECT((*Machine)->PickEntities(ss::Vector{20, 20, 0}, ss::Vector{32, 32, 0}, 3).Num() ==
               1);
    FSamestepGame::Unregister(TEXT("bots"));
}

}  // namespace

void CheckHosts() {
    AMatchSurvivesItsListenServer();
    AMatchSurvivesAHostWhoQuits();
    ADedicatedServerOverrulesAllItsGuests();
    ADuelCannotTellWhoIsWrong();
    BotsPlayAloneAndOnAHost();
}
