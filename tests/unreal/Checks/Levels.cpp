// What a match takes from its level: the origin, hills, armies and collision. And scripts.
#include "Components/InstancedStaticMeshComponent.h"
#include "Engine/Brush.h"
#include "Engine/StaticMesh.h"
#include "Misc/FileHelper.h"
#include "Misc/Paths.h"
#include "PhysicsEngine/BodySetup.h"
#include "SamestepGame.h"
#include "SamestepLevel.h"
#include "SamestepSettings.h"
#include "SamestepStrategyRows.h"
#include "Stage.h"

#include <samestep/physics.hpp>
#include <samestep/scripts.hpp>

namespace {

/** Where the simulation's origin is put. */
FVector InFarCorner(double X, double Y, double Z) { return FVector(-50000 + X, 7000 + Y, 900 + Z); }

template <class FRow>
FRow* AddRow(const TCHAR* Name) {
    FRow* Row = NewObject<FRow>();
    Row->RowName = Name;
    GetMutableDefault<USamestepSettings>()->Content.Add(Row);
    return Row;
}

// A road at y = 0, and stairs from x = 4 that rise to a plateau of 2 m. At y = 5 there are none.
USamestepWalkGrid* BakeHill(UWorld& Level) {
    AActor* Road = Level.SpawnActor<AActor>();
    Road->Tags.Add(TEXT("Road"));
    Level.StandInBlocks = {{InFarCorner(0, 0, -100), InFarCorner(1200, 600, 0)},
                           {InFarCorner(0, 0, 0), InFarCorner(400, 100, 1), Road},
                           {InFarCorner(800, 0, 0), InFarCorner(1200, 600, 200)}};
    for (int32 Step = 0; Step != 4; ++Step) {
        Level.StandInBlocks.push_back(
            {InFarCorner(400 + Step * 100, 0, 0), InFarCorner(800, 500, 40 + Step * 40)});
    }
    ASamestepGridBaker* Baker = Level.SpawnActor<ASamestepGridBaker>();
    Baker->Grid = NewObject<USamestepWalkGrid>();
    Baker->Width = 12;
    Baker->Height = 6;
    Baker->HillHeight = 1000;
    Baker->Surfaces = {{nullptr, TEXT("Road"), TEXT("R")}};
    Baker->Bake();
    return Baker->Grid;
}

void AnArmyOfAssetsClimbsABakedHill() {
    AddRow<USamestepTerrainKind>(TEXT("road"))->Letter = TEXT("R");
    auto* Foot = AddRow<USamestepMovementClass>(TEXT("foot"));
    Foot->Speeds = {{TEXT("ground")}, {TEXT("road"), ss::Fixed(2)}};
    auto* Plate = AddRow<USamestepArmour>(TEXT("plate"));
    auto* Fire = AddRow<USamestepDamageKind>(TEXT("fire"));
    Fire->Against = {{Plate, ss::Fixed(3)}};
    auto* Burn = AddRow<USamestepEffect>(TEXT("burn"));
    Burn->Damage = ss::Fixed(10);
    Burn->DamageKind = Fire;
    auto* Spell = AddRow<USamestepAbility>(TEXT("scorch"));
    Spell->Target = ESamestepAbilityTarget::Unit;
    Spell->Range = ss::Fixed(2);
    Spell->Effects = {Burn};
    auto* Mage = AddRow<USamestepUnitType>(TEXT("mage"));
    Mage->Speed = ss::Fixed(4);
    Mage->Movement = Foot;
    Mage->Abilities = {Spell};
    auto* Tower = AddRow<USamestepUnitType>(TEXT("tower"));
    Tower->Health = ss::Fixed(100);
    Tower->Armour = Plate;
    Tower->Footprint[0] = Tower->Footprint[1] = 1;
    Tower->ExtraWeapons = {FSamestepExtraWeapon()};
    Tower->ExtraWeapons[0].Weapon.Prefers = ESamestepPreference::Vulnerable;
    AddRow<USamestepFormation>(TEXT("file"))->Width = 1;

    FStage Stage;
    const FMachine& Alone = Stage.Add(NM_Standalone);
    Alone.World->SpawnActor<ASamestepOrigin>(InFarCorner(0, 0, 0));
    EXPECT(Alone->GetOrigin().Equals(InFarCorner(0, 0, 0)));
    for (const int32 Player : {3, 2, 1}) {
        auto* Army =
            Alone.World->SpawnActor<ASamestepArmy>(InFarCorner(Player == 1 ? 150 : 1150, 250, 0));
        Army->Player = Player;
        Army->UnitType = Player == 1 ? TEXT("mage") : TEXT("tower");
    }
    FSamestepMatchOptions Options;
    Options.Players = 2;
    Options.WalkGrid = BakeHill(*Alone.World);
    EXPECT(Alone->StartMatch(Options));
    Stage.Play(0.1);
    const ss::View View = *Alone->GetView();
    EXPECT(ss::rts::terrain_kind(View, {1, 0}) == ss::Ref<ss::rts::TerrainKind>("road"));
    EXPECT(ss::rts::terrain(View, {8, 5}) == ss::rts::Terrain::wall &&
           ss::rts::terrain(View, {8, 2}) == ss::rts::Terrain::ground);
    const TArray<FSamestepEntity> Units = Alone->GetEntities();
    EXPECT(Units.Num() == 2 && View.content(ss::Ref<ss::rts::Formation>("file"))->width == 1);
    Alone->Submit(ss::rts::Order::cast(ss::Ref<ss::rts::Ability>("scorch")).on(Units[1]),
                  {Units[0]});
    Stage.Play(5);
    FTransform At;
    EXPECT(Alone->GetInterpolatedTransform(Units[0], At) &&
           At.GetTranslation().Equals(InFarCorner(880, 250, 200), 60));
    EXPECT(Alone->GetFrame()->get<ss::rts::Health>(Units[1])->points == 70);
    Tower->Armour = NewObject<USamestepArmour>();
    Tower->Armour.LoadSynchronous()->RowName = TEXT("unlisted");
    EXPECT(!Alone->StartMatch(Options) && Alone.HasFailedWith("units.tower.armour") &&
           Alone.HasFailedWith("listed under Content"));
    GetMutableDefault<USamestepSettings>()->Content = {};
}

template <class FComponent>
UStaticMesh* PlaceMesh(const FMachine& Machine, const FTransform& At,
                       FComponent** Placed = nullptr) {
    FComponent* Component = SpawnWith<FComponent>(Machine);
    Component->SetStaticMesh(NewObject<UStaticMesh>());
    Component->StandInMesh->StandInBody = NewObject<UBodySetup>(Component->StandInMesh);
    Component->StandInTransform = At;
    if (Placed) *Placed = Component;
    return Component->StandInMesh;
}

void RaysMeetTheBakedCollision() {
    FStage Stage;
    const FMachine& Alone = Stage.Add(NM_Standalone);
    Alone.World->SpawnActor<ASamestepOrigin>(InFarCorner(0, 0, 0));
    Alone.World->StandInBlocks = {{InFarCorner(0, 0, -100), InFarCorner(1000, 300, 25)},
                                  {InFarCorner(-400, 0, -100), InFarCorner(0, 300, -50)}};
    const auto At = [](double X, double Scale = 1) {
        return FTransform(FQuat::Identity, InFarCorner(X, 100, 100), {Scale, Scale, Scale});
    };
    FKAggregateGeom& Parts =
        PlaceMesh<UStaticMeshComponent>(Alone, At(100, 2))->StandInBody->AggGeom;
    Parts.BoxElems = {{{}, 50, 50, 50}};
    Parts.SphereElems = {{{FTransform(FQuat::Identity, {100, 0, 0}, {1, 1, 1})}, 30}};
    UStaticMesh* Roof = PlaceMesh<UStaticMeshComponent>(Alone, At(500));
    Roof->StandInBody->CollisionTraceFlag = CTF_UseComplexAsSimple;
    Roof->StandInTriangles = {{{-50, -50, 200}, {50, -50, 200}, {0, 50, 200}}, {{0, 1, 2}}};
    UInstancedStaticMeshComponent* Posts = nullptr;
    PlaceMesh(Alone, {}, &Posts)->StandInBody->AggGeom.SphylElems = {{{}, 20, 100}};
    Posts->AddInstances({At(700), At(800)}, false, true);
    UStaticMeshComponent* Door = nullptr;
    PlaceMesh(Alone, At(900), &Door)->StandInBody->AggGeom.BoxElems = Parts.BoxElems;
    Door->SetMobility(EComponentMobility::Movable);

    // A blocking volume, and the editor's builder brush.
    for (const int32 X : {200, 600}) {
        ABrush* Brush = Alone.World->SpawnActor<ABrush>();
        Brush->bStandInIsVolume = X == 200;
        auto* Hull = SpawnWith<UPrimitiveComponent>(Alone, Brush);
        Hull->StandInTransform = At(X);
        Hull->StandInBody = NewObject<UBodySetup>();
        Hull->StandInBody->AggGeom.ConvexElems = {
            {{}, {{-40, -40, 0}, {40, -40, 0}, {0, 40, 0}, {0, 0, 300}}}};
    }
    // The landscape has two parts, and begins before the origin.
    for (const UWorld::FStandInBlock& Block : Alone.World->StandInBlocks)
        SpawnWith<UPrimitiveComponent>(Alone)->Bounds = {FBox(Block.Low, Block.High)};

    auto* Baker = Alone.World->SpawnActor<ASamestepCollisionBaker>();
    Baker->Collision = NewObject<USamestepCollision>();
    Baker->LandscapeSize = FVector(1200, 300, 500);
    Baker->Bake();
    const TArray<FSamestepBakedShape>& Shapes = Baker->Collision->Shapes;
    EXPECT(Shapes.Num() == 7 && Shapes[6].Columns == 13 &&
           Shapes[6].Heights[12].Get() == ss::physics::hole);
    Baker->LandscapeSize = FVector(1e6, 1e6, 500);
    Baker->Bake();
    EXPECT(Contains(StandIn::TakeLog(), "Raise Landscape Cell") && Shapes.Num() == 7);
    Baker->LandscapeSize = FVector(0, 0, 0);
    Baker->Bake();
    FSamestepMatchOptions Options;
    Options.Collision = Baker->Collision.Get();
    EXPECT(!Alone->StartMatch(Options) && Alone.HasFailedWith("sim.physics."));
    SAMESTEP_REGISTER_MODULE(TEXT("physics"), ss::physics::install);
    EXPECT(Alone->StartMatch(Options));
    Stage.Play(0.1);
    const std::pair<int32, double> Tops[] = {{-3, -0.5}, {2, 4},   {6, 0.25}, {1, 1.5},  {3, 1.6},
                                             {5, 3},     {7, 1.7}, {8, 1.7},  {9, 0.25}, {11, -1}};
    for (const auto& [X, Top] : Tops) {
        const auto Hit = ss::physics::cast_ray(*Alone->GetView(), {{X, 1, 9}, {0, 0, -1}});
        EXPECT(std::abs((Hit ? Hit->point.z.to_f64() : -1) - Top) < 0.01);
    }
    FSamestepGame::Unregister(TEXT("physics"));
    Alone.World->StandInBlocks = {};
    Baker->Bake();
    EXPECT(Shapes.Num() == 6);
}

void AScriptAssetRuns() {
    SAMESTEP_REGISTER_MODULE(TEXT("scripts"), ss::scripts::install);
    FStage Stage;
    const FMachine& Alone = Stage.Add(NM_Standalone);
    auto* Script = NewObject<USamestepScript>();
    Script->File = TEXT("missing.wasm");
    Script->Import();
    EXPECT(Contains(StandIn::TakeLog(), "Error: Cannot read "));
    FSamestepMatchOptions Options;
    Options.Scripts = {Script};
    Script->ScriptName = TEXT("empty");
    EXPECT(!Alone->StartMatch(Options) && Alone.HasFailedWith("empty"));
    const uint8 Source[] = "log(1);";
    EXPECT(FFileHelper::SaveArrayToFile({Source, 7}, *(FPaths::ProjectDir() / TEXT("mission.ts"))));
    Script->File = TEXT("mission.ts");
    Script->Import();
    EXPECT(Contains(StandIn::TakeLog(), "mission.ts is not WebAssembly"));

    Script->ScriptName = {};
    Script->File = TEXT("mission.wasm");
    Script->Import();
    EXPECT(Script->ScriptName == TEXT("mission") && Alone->StartMatch(Options));
    // The first frame runs several ticks.
    EXPECT(Alone->SetSpeed(1600));
    Stage.Play(0.1);
    EXPECT(Contains(StandIn::TakeLog(), "the mission has begun"));
    FSamestepGame::Unregister(TEXT("scripts"));
}

}  // namespace

void CheckLevels() {
    AnArmyOfAssetsClimbsABakedHill();
    RaysMeetTheBakedCollision();
    AScriptAssetRuns();
}
