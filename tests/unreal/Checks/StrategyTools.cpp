// What Blueprint has for a strategy game: fog, actors, selection, orders, lists and drawings.
#include "CheckFixtures.h"
#include "Engine/Texture2D.h"
#include "SamestepCommanderComponent.h"
#include "SamestepFogComponent.h"
#include "SamestepGame.h"
#include "SamestepSpawnerComponent.h"
#include "Stage.h"

struct FCheckQueued {
    std::int32_t Seconds = 9;
};
SAMESTEP_LIST(FCheckQueued, "check.queued", Seconds);

namespace {

void DefineScouting(ss::Builder& Game) {
    ss::rts::UnitType Scout;
    Scout.speed = 6;
    Scout.sight = 6;
    Scout.health = 10;
    Scout.weapon.range = Scout.weapon.lookout = 1;
    Scout.weapon.damage = 10;
    Game.row("scout", Scout);
    ss::rts::UnitType Bunker;
    Bunker.radius = 1;
    Bunker.sight = 6;
    Bunker.transport.capacity = 4;
    Game.row("bunker", Bunker);
    Game.list<FCheckQueued>(ss::Audience::all);
    Game.start_system("check.queue", [](ss::Tick& Tick) {
        for (const int32 Seconds : {3, 5}) Tick.list<FCheckQueued>(ss::Player{1}).push({Seconds});
    });
    Game.drawing("check.marks", [](const ss::View&, ss::Player, ss::Canvas& Canvas) {
        Canvas.label({1, 2, 3}, "here", 0);
        Canvas.line({}, {1, 0, 0}, 0);
        Canvas.circle({}, 1, 0);
        Canvas.sphere({}, 1, 0);
        Canvas.wire_box({}, {1, 1, 1}, {}, 0);
    });
}

uint8 FogAt(const USamestepFogComponent& Fog, double X, double Y) {
    const auto Column =
        static_cast<size_t>((X - Fog.Corner.X) / Fog.Size.X * Fog.Texture->GetSizeX());
    const auto Row = static_cast<size_t>((Y - Fog.Corner.Y) / Fog.Size.Y * Fog.Texture->GetSizeY());
    return Fog.Texture->StandInTexels.at(Row * static_cast<size_t>(Fog.Texture->GetSizeX()) +
                                         Column);
}

void ScoutsAreSelectedOrderedAndShown() {
    FStage Stage;
    const FMachine& Alone = Stage.Add(NM_Standalone);
    auto* Fog = SpawnWith<USamestepFogComponent>(Alone);
    auto* Spawner = SpawnWith<USamestepSpawnerComponent>(Alone);
    auto* Commander = SpawnWith<USamestepCommanderComponent>(Alone, Alone.Controller);
    int32 Textures = 0;
    Fog->OnTextureChanged.StandInListen([&](UTexture2D*) { ++Textures; });
    Spawner->Classes.Add(TEXT("scout"), ACheckSoldier::StaticClass());
    Spawner->Classes.Add(TEXT("solder"), ACheckSoldier::StaticClass());
    FSamestepMatchOptions Options = TwoArmies(4, TEXT("scout"));
    Options.StartingUnits[1].Count = 1;
    EXPECT(Alone->StartMatch(Options));
    Stage.Play(0.5);
    EXPECT(Alone.HasFailedWith("`units` has no row `solder`; did you mean `soldier`?"));
    EXPECT(Textures == 1 && FogAt(*Fog, 1600, 600) == 255 && FogAt(*Fog, 1600, 2600) == 0);
    const TArray<FSamestepEntity> Own = Alone->GetEntities();
    EXPECT(Own.Num() == 4 && Cast<ACheckSoldier>(Spawner->GetActor(Own[3])));

    const FVector First = Spawner->GetActor(Own[0])->GetActorLocation();
    const FVector2D OnFirst(First.X + 37, First.Y);
    Stage.Drag(Alone, EKeys::LeftMouseButton, OnFirst, OnFirst);
    EXPECT(Commander->Selection == TArray<FSamestepEntity>{Own[0]});
    Stage.Drag(Alone, EKeys::LeftMouseButton, {2000, 0}, {1000, 1000});
    EXPECT(Commander->Selection == Own);

    Commander->Formation = TEXT("lien");
    EXPECT(!Commander->GiveOrder({1600, 2150}, {1600, 2600}) &&
           Alone.HasFailedWith("did you mean `line`?"));
    Commander->Formation = TEXT("line");
    const TArray<FVector> Places = Commander->PreviewPlaces({1600, 2150}, {1600, 2600});
    Stage.Drag(Alone, EKeys::RightMouseButton, {1600, 2150}, {1600, 2600});
    Stage.Play(6);
    EXPECT(Places.Num() == 4 && FogAt(*Fog, 1600, 600) == 128);
    for (int32 Nth = 0; Nth != 4; ++Nth)
        EXPECT(Spawner->GetActor(Own[Nth])->GetActorLocation().Equals(Places[Nth], 50));

    const AActor* Enemy = Spawner->GetActor(Alone->GetEntities(2)[0]);
    const FVector2D OnEnemy(Enemy->GetActorLocation().X + 37, Enemy->GetActorLocation().Y);
    Stage.Drag(Alone, EKeys::RightMouseButton, OnEnemy, OnEnemy);
    Stage.Play(4);
    EXPECT(Enemy->bStandInIsDestroyed && Commander->Selection == Alone->GetEntities());
    Alone->EndMatch();
    Stage.Play(0.1);
    EXPECT(!Fog->Texture && Commander->Selection.IsEmpty());
}

void ScoutsEnterABunkerAndComeOut() {
    FStage Stage;
    const FMachine& Alone = Stage.Add(NM_Standalone);
    auto* Spawner = SpawnWith<USamestepSpawnerComponent>(Alone);
    auto* Commander = SpawnWith<USamestepCommanderComponent>(Alone, Alone.Controller);
    Spawner->Classes.Add(TEXT("scout"), ACheckSoldier::StaticClass());
    std::vector<int32> Counts;
    Commander->OnSelectionChanged.StandInListen(
        [&](const TArray<FSamestepEntity>& Units) { Counts.push_back(Units.Num()); });
    FSamestepMatchOptions Options;
    Options.StartingUnits = {{1, TEXT("scout"), 2, ss::Vector{5, 5, 0}},
                             {1, TEXT("bunker"), 1, ss::Vector{12, 5, 0}}};
    EXPECT(Alone->StartMatch(Options));
    Stage.Play(0.1);
    const TArray<FSamestepEntity> Own = Alone->GetEntities();
    EXPECT(!Spawner->GetActor(Own[0])->bStandInReplicates);
    const FVector2D OnBunker(1275, 500);
    FFixedVector Ground;
    EXPECT(Commander->GetUnitUnder(OnBunker) == Own[2] &&
           Commander->GetGroundUnder({300, 700}, Ground) &&
           Ground.ToCentimeters().Equals({300, 700, 0}, 1));

    Stage.Drag(Alone, EKeys::LeftMouseButton, {1000, 0}, {2000, 1000});
    Stage.Drag(Alone, EKeys::LeftMouseButton, {0, 0}, {2000, 1000});
    const FVector First = Spawner->GetActor(Own[0])->GetActorLocation();
    const FVector2D OnFirst(First.X + 37, First.Y);
    EXPECT(Commander->PreviewPlaces(OnFirst, OnFirst).Num() == 2 &&
           Commander->PreviewPlaces(OnBunker, OnBunker).IsEmpty());
    Stage.Drag(Alone, EKeys::RightMouseButton, OnBunker, OnBunker);
    Stage.Play(3);
    EXPECT(Counts == std::vector<int32>{1, 2, 0} || Counts == std::vector<int32>{1, 2, 1, 0});
    EXPECT(!Spawner->GetActor(Own[0]) && Alone->GetEntities().Num() == 1);
    Alone->Submit(ss::rts::Order::unload({12, 7}), {Own[2]});
    Stage.Play(2);
    EXPECT(Alone->GetEntities().Num() == 3 && Spawner->GetActor(Own[0]));
}

void MistakesAreNamed() {
    using URecordLibrary = USamestepRecordLibrary;
    FStage Stage;
    const FMachine& Alone = Stage.Add(NM_Standalone);
    FSamestepRecord Fresh;
    EXPECT(Alone->MakeRecord(TEXT("rts.order"), Fresh) &&
           URecordLibrary::HasField(Fresh, TEXT("point")));
    EXPECT(Alone->StartMatch(TwoArmies(1)));
    Stage.Play(0.1);
    EXPECT(Alone->SubmitCommand(Fresh, Alone->GetEntities()) >= 0);
    EXPECT(Alone->SubmitCommand(URecordLibrary::WithText(Fresh, TEXT("knd"), TEXT("move")), {}) <
               0 &&
           Alone.HasFailedWith("did you mean `kind`?"));
    TArray<FSamestepRecord> Queue;
    EXPECT(Alone->ReadList({}, TEXT("check.queued"), 1, Queue) && Queue.Num() == 2);
    EXPECT(Alone->MakeRecord(TEXT("check.queued"), Fresh));
    EXPECT(URecordLibrary::GetIntegerField(Queue[1], TEXT("Seconds")) == 5 &&
           URecordLibrary::GetIntegerField(Fresh, TEXT("Seconds")) == 9);
    StandIn::TakeLog();
    EXPECT(URecordLibrary::GetIntegerField(Fresh, TEXT("Secnds")) == 0 &&
           !URecordLibrary::GetBoolField(Fresh, TEXT("Seconds")));
    EXPECT(StandIn::TakeLog() ==
           "Error: check.queued: there is no field `Secnds`; did you mean `Seconds`?\nError: "
           "check.queued: `Seconds` is not a bool\n");
    EXPECT(!Alone->ReadComponent(Alone->GetEntities()[0], TEXT("rts.helth"), Fresh) &&
           Alone.HasFailedWith("did you mean `rts.health`?"));

    EXPECT(Contains(StandIn::Exec(Alone.World, "Samestep.Show", {TEXT("check.mark")}),
                    "did you mean `check.marks`?"));
    StandIn::Exec(Alone.World, "Samestep.Show", {TEXT("check.marks")});
    Stage.Play(0.1);
    const auto& Drawn = Alone.World->StandInDrawn;
    EXPECT(Drawn.size() == 5 && Drawn[0].first == "here" &&
           Drawn[0].second.Equals({100, 200, 300}));
    StandIn::Exec(Alone.World, "Samestep.Hide", {TEXT("check.marks")});
    Stage.Play(0.1);
    EXPECT(Drawn.empty());
}

}  // namespace

void CheckStrategyTools() {
    SAMESTEP_REGISTER_MODULE(TEXT("survey"), DefineScouting);
    ScoutsAreSelectedOrderedAndShown();
    ScoutsEnterABunkerAndComeOut();
    MistakesAreNamed();
    FSamestepGame::Unregister(TEXT("survey"));
}
