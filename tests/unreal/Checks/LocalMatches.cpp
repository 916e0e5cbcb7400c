// The subsystem without a network, and what is drawn from it.
#include "ProfilingDebugging/CpuProfilerTrace.h"
#include "SamestepCrowdComponent.h"
#include "SamestepEntityComponent.h"
#include "SamestepGame.h"
#include "Stage.h"

struct FCheckRemove {};
SAMESTEP_COMMAND(FCheckRemove, "check.remove");

namespace {

using URecords = USamestepRecordLibrary;

FSamestepRecord MarchTo(int32 X, int32 Y) {
    return URecords::WithMapPoint(
        URecords::WithText({TEXT("rts.order"), {}}, TEXT("kind"), TEXT("move")), TEXT("point"),
        ss::Vector{X, Y, 0});
}

void BlueprintSubmitsAndReads() {
    FStage Stage;
    const FMachine& Alone = Stage.Add(NM_Standalone);
    EXPECT(Alone->StandInSupports(EWorldType::PIE) && !Alone->StandInSupports(EWorldType::Editor));
    EXPECT(Alone->SubmitCommand(MarchTo(1, 1), {}) == -1 && Alone.HasFailedWith("no match"));
    EXPECT(!Alone->JoinMatch({}) && Alone.HasFailedWith("only a client"));
    std::vector<FSamestepEvent> Events;
    int32 Appeared = 0;
    Alone->OnEvent.StandInListen([&](const FSamestepEvent& Event) { Events.push_back(Event); });
    Alone->OnEntityAppeared.StandInListen([&](FSamestepEntity) { ++Appeared; });
    EXPECT(Alone->StartMatch(TwoArmies(3)));
    Stage.Play(1);
    EXPECT(Alone->IsPlaying() && Alone->GetSimulationTick() == 20 && Appeared == 6);
    EXPECT(!Alone->StartMatch(TwoArmies(1, TEXT("solider"))) && Alone.HasFailedWith("`soldier`") &&
           Alone->IsPlaying());

    const TArray<FSamestepEntity> Own =
        Alone->PickEntities(ss::Vector{30, 0, 0}, ss::Vector{0, 10, 0});
    EXPECT(Own.Num() == 3 && Own == Alone->GetEntities(1));
    EXPECT(Alone->SubmitCommand({TEXT("rts.odrer"), {}}, Own) == -1 &&
           Alone.HasFailedWith("no type `rts.odrer`; did you mean `rts.order`?"));
    EXPECT(Alone->SubmitCommand({TEXT("rts.unit"), {}}, Own) == -1);
    EXPECT(Alone->SubmitCommand(URecords::WithInteger(MarchTo(1, 1), TEXT("pace"), 1), Own) == -1);
    const int64 Stolen = Alone->SubmitCommand(MarchTo(1, 1), Alone->GetEntities(2));
    EXPECT(Alone->SubmitCommand(MarchTo(16, 15), Own) == Stolen + 1);
    EXPECT(Alone->HoldInput(URecords::WithInteger({TEXT("sim.input"), {}}, TEXT("bits"), 5)));
    Stage.Play(4);
    EXPECT(Alone->GetView()->input(1).bits == 5);
    EXPECT(Events.at(0).Record.Type == TEXT("sim.rejected") && Events[0].Player == 1 &&
           Events[0].Tick == 21);
    EXPECT(URecords::GetIntegerField(Events[0].Record, TEXT("sequence")) == Stolen);
    EXPECT(URecords::GetTextField(Events[0].Record, TEXT("reason")) == TEXT("not_owner"));

    int64 Points = 0;
    for (const FSamestepEvent& Event : Events) {
        if (URecords::HasField(Event.Record, TEXT("points")))
            Points += URecords::GetIntegerField(Event.Record, TEXT("points"));
    }
    FSamestepRecord Read;
    EXPECT(Alone->ReadSingleton(TEXT("skirmish.score"), 1, Read));
    EXPECT(Points >= 6 && URecords::GetIntegerField(Read, TEXT("points")) == Points);
    EXPECT(Alone->ReadSingleton(TEXT("skirmish.hill"), 0, Read));
    EXPECT(URecords::GetVectorField(Read, TEXT("center")).Get() == ss::Vector{16, 16, 0});
    EXPECT(Alone->ReadComponent(Own[0], TEXT("rts.unit"), Read));
    EXPECT(URecords::GetTextField(Read, TEXT("unit_type")) == TEXT("soldier"));
    EXPECT(!Alone->ReadComponent({}, TEXT("rts.unit"), Read) && Read.Type.IsEmpty());

    Alone.World->bStandInIsPaused = true;
    Stage.Play(1);
    EXPECT(Alone->GetSimulationTick() == 100);
}

void ActorsAndInstancesMoveBetweenTicks() {
    FStage Stage;
    const FMachine& Alone = Stage.Add(NM_Standalone);
    auto* Crowd = SpawnWith<USamestepCrowdComponent>(Alone);
    auto* Tanks = SpawnWith<USamestepCrowdComponent>(Alone);
    Crowd->UnitType = TEXT("soldier");
    Crowd->MeshTransform = FTransform(FQuat::Identity, {0, 0, 50}, {1, 1, 1});
    Tanks->UnitType = TEXT("tank");
    EXPECT(Alone->StartMatch(TwoArmies(1)));
    Stage.Play(0.1);
    EXPECT(Crowd->GetInstanceCount() == 2 && Crowd->StandInInstances[1].Value == 2 &&
           Tanks->GetInstanceCount() == 0 && Alone.HasFailedWith("`units` has no row `tank`"));

    const FSamestepEntity Runner = Crowd->GetInstanceEntity(0), Idler = Crowd->GetInstanceEntity(1);
    auto *Follower = SpawnWith<USamestepEntityComponent>(Alone),
         *Survivor = SpawnWith<USamestepEntityComponent>(Alone);
    FSamestepEntity Bound;
    Follower->OnBound.StandInListen([&](FSamestepEntity Entity) { Bound = Entity; });
    Follower->BindEntity(Runner);
    EXPECT(Bound == Runner);
    Survivor->BindEntity(Idler);
    const AActor& Actor = *Follower->GetOwner();
    EXPECT(Actor.StandInTransform.GetTranslation().Equals({1600, 600, 0}, 50));
    Alone->Submit(ss::rts::Order::move_to({60, 6}), {Runner});
    Stage.Play(2);
    for (int32 Frame = 0; Frame != 12; ++Frame) {
        const FVector Before = Actor.StandInTransform.GetTranslation();
        Stage.Play(StandIn::FrameSeconds);
        const FVector After = Actor.StandInTransform.GetTranslation();
        EXPECT(std::abs(After.X - Before.X - 500 * StandIn::FrameSeconds) < 0.1);
        EXPECT(Crowd->StandInInstances[0].Key.GetTranslation().Equals(After + FVector(0, 0, 50),
                                                                      0.01));
    }

    Alone->Submit(FCheckRemove(), {Runner});
    Stage.Play(0.1);
    EXPECT(Actor.bStandInIsDestroyed && !Survivor->GetOwner()->bStandInIsDestroyed);
    EXPECT(Crowd->GetInstanceCount() == 1 && Crowd->GetInstanceEntity(0) == Idler &&
           Crowd->StandInInstances[0].Value == 2);
    EXPECT(Alone->StartMatch(TwoArmies(5)));
    Stage.Play(0.1);
    EXPECT(Survivor->GetOwner()->bStandInIsDestroyed && Crowd->GetInstanceCount() == 10);

    Alone->OnTicked.StandInListen([&](int64) { Alone->EndMatch(); });
    Stage.Play(0.1);
    EXPECT(!Alone->IsPlaying() && Crowd->GetInstanceCount() == 0);
}

void FogHidesActorsAndInstances() {
    FStage Stage;
    const FMachine& Alone = Stage.Add(NM_Standalone);
    auto* Crowd = SpawnWith<USamestepCrowdComponent>(Alone);
    int32 Hidden = 0;
    Alone->OnEntityHidden.StandInListen([&](FSamestepEntity) { ++Hidden; });
    EXPECT(Alone->StartMatch(TwoArmies(1, TEXT("scout"))));
    const auto WalkTo = [&](int32 Y) {
        Alone->SubmitCommand(MarchTo(16, Y), Alone->GetEntities(1));
        Stage.Play(3);
    };
    Stage.Play(0.1);
    EXPECT(Crowd->GetInstanceCount() == 1 && Alone->GetView()->entity_count() == 1);
    WalkTo(23);
    const FSamestepEntity Enemy = Alone->GetEntities(2)[0];
    auto* Kept = SpawnWith<USamestepEntityComponent>(Alone);
    auto* Dropped = SpawnWith<USamestepEntityComponent>(Alone);
    Kept->bDestroyWhenHidden = false;
    for (auto* Component : {Kept, Dropped}) Component->BindEntity(Enemy);

    WalkTo(6);
    FSamestepRecord Read;
    EXPECT(Hidden == 1 && Crowd->GetInstanceCount() == 1 &&
           !Alone->ReadComponent(Enemy, TEXT("rts.unit"), Read));
    EXPECT(Kept->GetOwner()->bStandInIsHidden && Dropped->GetOwner()->bStandInIsDestroyed);
    WalkTo(23);
    EXPECT(!Kept->GetOwner()->bStandInIsHidden && Crowd->GetInstanceCount() == 2);
}

void MatchesAreSavedAndReplayed() {
    FStage Stage;
    const FMachine &First = Stage.Add(NM_Standalone), &Second = Stage.Add(NM_Standalone);
    EXPECT(First->StartMatch(TwoArmies(5)) && First->StartRecording(TEXT("local.replay")));
    Stage.Play(0.5);
    First->SubmitCommand(MarchTo(16, 24), First->GetEntities(1));
    Stage.Play(1.5);
    EXPECT(Contains(StandIn::Exec(First.World, "Samestep.Save"), "/Samestep/match.snapshot"));
    FSamestepMatchOptions Resumed;
    Resumed.SavedMatch = TEXT("missing.snapshot");
    EXPECT(!Second->StartMatch(Resumed) && Second.HasFailedWith("missing.snapshot"));
    Resumed.SavedMatch = TEXT("match.snapshot");
    EXPECT(Second->StartMatch(Resumed));
    Stage.Play(3);
    const std::string Ending = StandIn::Exec(First.World, "Samestep.Hash");
    EXPECT(Contains(Ending, "tick 100 hash ") &&
           StandIn::Exec(Second.World, "Samestep.Hash") == Ending);

    EXPECT(First->StopRecording() && !First->StopRecording() &&
           Second->PlayReplay(TEXT("local.replay"), 2));
    EXPECT(Second->Submit(FCheckRemove()) == -1 && Second.HasFailedWith("takes no input") &&
           Second->SetSpeed(400));
    Stage.Play(1.5);
    EXPECT(Second.Closures.size() == 1 && Second.Closures[0].Reason == ESamestepCloseReason::Ended);
    EXPECT(StandIn::Exec(Second.World, "Samestep.Hash") == Ending);
    EXPECT(Contains(StandIn::Exec(nullptr, "Samestep.Manifest"),
                    TCHAR_TO_UTF8(*First->GetFingerprint())));
    EXPECT(Contains(StandIn::Exec(nullptr, "Samestep.Hash"), "Error: "));
}

void TasksChangeNoResultAndSystemsAreTraced() {
    TArray<FString> Hashes;
    for (const bool bParallel : {false, true}) {
        FStage Stage;
        const FMachine& Alone = Stage.Add(NM_Standalone);
        FSamestepMatchOptions Options = TwoArmies(3000);
        EXPECT(Alone->StartMatch(Options));
        EXPECT(StandIn::Exec(Alone.World, "Samestep.Parallel", {bParallel ? TEXT("1") : TEXT("0")})
                   .empty());
        StandIn::TakeWorkerJobs();
        Stage.Play(0.25);
        EXPECT((StandIn::TakeWorkerJobs() > 0) == bParallel && StandIn::TakeTrace().empty());
        Hashes.Add(Alone->GetStateHash());
#if CPUPROFILERTRACE_ENABLED
        CpuChannel = true;
        Stage.Play(0.05);
        CpuChannel = false;
        const std::string Trace = StandIn::TakeTrace();
        EXPECT(Trace.starts_with("Samestep tick{") && Trace.ends_with("}}") &&
               Contains(Trace, "skirmish.score{}"));
#endif
    }
    EXPECT(Hashes[0] == Hashes[1]);
}

}  // namespace

void CheckLocalMatches() {
    SAMESTEP_REGISTER_MODULE(TEXT("check"), [](ss::Builder& Game) {
        ss::rts::install(Game);
        ss::rts::UnitType Scout;
        Scout.speed = 10;
        Scout.sight = 6;
        Game.row("scout", Scout);
        Game.on_command([](ss::Tick& Tick, ss::Command<FCheckRemove> Remove) {
            for (const ss::Entity Entity : Remove.entities()) Tick.destroy(Entity);
        });
    });
    BlueprintSubmitsAndReads();
    ActorsAndInstancesMoveBetweenTicks();
    FogHidesActorsAndInstances();
    MatchesAreSavedAndReplayed();
    TasksChangeNoResultAndSystemsAreTraced();
    FSamestepGame::Unregister(TEXT("check"));
}
