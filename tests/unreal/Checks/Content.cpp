// Settings classes, data assets, the walk grid, and their export.
#include "CheckFixtures.h"
#include "SamestepGame.h"
#include "SamestepSettings.h"
#include "SkirmishSettings.h"
#include "Stage.h"

namespace {

std::string ManifestOrError() {
    const ss::Result<ss::Definition> Game = FSamestepGame::Freeze();
    return Game ? std::string(Game->manifest()) : Game.error().message;
}

USamestepUnitType* AddArcher() {
    USamestepUnitType* Archer = NewObject<UCheckDressedUnit>();
    Archer->RowName = TEXT("archer");
    Archer->Speed = 4.5_fx;
    Archer->Weapon.ProjectileSpeed = 20.1_fx;
    Archer->Weapon.Prefers = ESamestepPreference::Weakest;
    GetMutableDefault<USamestepSettings>()->Content = {Archer};
    return Archer;
}

// An 8 by 6 m level with a wall on x = 3 up to y = 4, a kerb, a high beam, and no floor beyond x
// = 7.
USamestepWalkGrid* BakeLevel() {
    UWorld* Level = NewObject<UWorld>();
    Level->StandInBlocks = {{{0, 0, -100}, {700, 600, 0}},
                            {{300, 0, 0}, {400, 400, 300}},
                            {{0, 0, 0}, {100, 100, 20}},
                            {{0, 0, 250}, {700, 600, 260}}};
    ASamestepGridBaker* Baker = Level->SpawnActor<ASamestepGridBaker>();
    Baker->Bake();
    EXPECT(Contains(StandIn::TakeLog(), "Error: Baking needs a Grid"));
    Baker->Grid = NewObject<USamestepWalkGrid>();
    Baker->Width = 8;
    Baker->Height = 6;
    Baker->Bake();
    EXPECT(Baker->Grid->bStandInIsModified &&
           Contains(StandIn::TakeLog(), "48 cells, of which 38"));
    return Baker->Grid;
}

void SettingsAreReflected() {
    // Met first in another case, as can happen in a packaged game.
    for (const FName Name : {TEXT("REDGUARD"), TEXT("PROJECTILESPEED")})
        EXPECT(!Name.ToString().IsEmpty());
    EXPECT(Contains(ManifestOrError(),
                    "setting skirmish.hillradius = 4\nsetting skirmish.pointspersecond = 1\n"));
    EXPECT(Contains(ManifestOrError(), "source skirmish = "));

    USamestepSettings& Project = *GetMutableDefault<USamestepSettings>();
    Project.SettingsClasses = {{TEXT("a"), UCheckSettings::StaticClass()}};
    const std::string Listed = ManifestOrError();
    EXPECT(Contains(
        Listed,
        "setting a.bfriendlyfire = true\nsetting a.corners.0 = 1\nsetting a.corners.1 = -2\n"
        "setting a.faction = redguard\n"
        "setting a.motto = \"Caf\u00e9\"?\?/ \U0001F30D\\5c\\0a007\n"
        "setting a.prices.0 = 5\nsetting a.prices.1 = 9223372036854775807\n"
        "setting a.prices.count = 2\nsetting a.starter = \nsetting a.weather = 4\n"
        "setting a.wind.x = 0.1\nsetting a.wind.y = -2147483648\nsetting a.wind.z = 0\n"));
    FSamestepGame::RegisterSettings(TEXT("a"), UCheckSettings::StaticClass());
    EXPECT(Contains(ManifestOrError(), "duplicate ID"));
    Project.SettingsClasses = {};
    Project.bParallel = false;
    EXPECT(ManifestOrError() == Listed);
    Project.bParallel = true;
    FSamestepGame::Unregister(TEXT("a"));

    Project.SettingsClasses = {{TEXT("b"), UCheckFloatSettings::StaticClass()}};
    EXPECT(Contains(ManifestOrError(),
                    "b.Curve.Slope: a float differs between machines; use FFixedPoint"));
    Project.SettingsClasses = {{TEXT("b"), UCheckMapSettings::StaticClass()}};
    EXPECT(Contains(ManifestOrError(), "b.Costs: its type cannot be in the fingerprint"));
    Project.SettingsClasses = {{TEXT("b"), nullptr}};
    EXPECT(Contains(ManifestOrError(), "cannot load the settings class"));
    Project.SettingsClasses = {};
}

void AssetsBecomeRows() {
    USamestepUnitType* Archer = AddArcher();
    const std::string FromAsset = ManifestOrError();
    Archer->Radius = ss::Fixed(99);
    EXPECT(Contains(ManifestOrError(), "units.archer.radius: 99 is out of range"));
    Archer->RowName = {};
    EXPECT(Contains(ManifestOrError(), "/Game/Asset has no Row Name"));
    Archer->bStandInIsDestroyed = true;
    EXPECT(Contains(ManifestOrError(), "cannot load the content \"/Game/Asset\""));
    GetMutableDefault<USamestepSettings>()->Content = {};

    FSamestepGame::RegisterModule(TEXT("twin"), TEXT(""), [](ss::Builder& Game) {
        ss::rts::UnitType Row;
        Row.speed = 4.5_fx;
        Row.weapon.projectile_speed = 20.1_fx;
        Row.weapon.prefers = ss::rts::Preference::weakest;
        Game.row("archer", Row);
    });
    const auto Differences = ss::compare_manifests(FromAsset, ManifestOrError()).value();
    EXPECT(Differences.size() == 1 && Differences[0].kind == "source");
    FSamestepGame::Unregister(TEXT("twin"));
}

void TheGridIsBaked() {
    FStage Stage;
    const FMachine& Alone = Stage.Add(NM_Standalone);
    FSamestepMatchOptions Options;
    Options.WalkGrid = NewObject<USamestepWalkGrid>();
    EXPECT(!Alone->StartMatch(Options) && Alone.HasFailedWith("has not been baked"));
    Options.WalkGrid = BakeLevel();
    EXPECT(Alone->StartMatch(Options));
    Stage.Play(0.1);
    const ss::View View = Alone->GetView().value();
    using ss::rts::Terrain, ss::rts::terrain;
    EXPECT(terrain(View, {3, 1}) == Terrain::wall && terrain(View, {1, 3}) == Terrain::ground);
    EXPECT(terrain(View, {0, 0}) == Terrain::ground && terrain(View, {7, 5}) == Terrain::water);
}

}  // namespace

void CheckSettingsAndContent() {
    SettingsAreReflected();
    AssetsBecomeRows();
    TheGridIsBaked();
}

void ExportMatch() {
    GetMutableDefault<UCheckSettings>()->Starter = AddArcher();
    GetMutableDefault<USamestepSettings>()->SettingsClasses = {
        {TEXT("other.plugin"), UCheckSettings::StaticClass()}};
    GetMutableDefault<USamestepSettings>()->TickRate = 30;
    GetMutableDefault<USkirmishSettings>()->HillRadius = 17.5_fx;
    FSamestepMatchOptions Options;
    Options.Seed = -5;
    Options.Players = 2;
    Options.WalkGrid = BakeLevel();
    Options.StartingUnits = {{1, TEXT("soldier"), 4, ss::Vector{1, 4, 0}},
                             {2, TEXT("soldier"), 3, ss::Vector{5.5_fx, 4, 0}},
                             {2, TEXT("archer"), 1, ss::Vector{5, 1, 0}}};

    FStage Stage;
    const FMachine& Alone = Stage.Add(NM_Standalone);
    EXPECT(
        Contains(StandIn::Exec(Alone.World, "Samestep.Export"), "Error: export from the machine"));
    EXPECT(Alone->StartMatch(Options));
    EXPECT(Contains(StandIn::Exec(Alone.World, "Samestep.Export"), "/Samestep/exported.toml"));
    EXPECT(Contains(StandIn::Exec(Alone.World, "Samestep.Record", {TEXT("exported.replay")}),
                    "exported.replay"));
    Stage.Play(3);
    std::printf("%s %lld %s\n", TCHAR_TO_UTF8(*Alone->GetFingerprint()), Alone->GetSimulationTick(),
                TCHAR_TO_UTF8(*Alone->GetStateHash()));
}
