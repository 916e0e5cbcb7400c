// Turns a match's options, its assets and the level into a set-up.
#include <algorithm>
#include <deque>
#include <tuple>

#include "EngineUtils.h"
#include "SamestepGathering.h"
#include "SamestepLevel.h"
#include "SamestepOptions.h"
#include "SamestepStrings.h"

THIRD_PARTY_INCLUDES_START
#include <samestep/scripts.hpp>
THIRD_PARTY_INCLUDES_END

namespace {

ss::Result<> GatherGround(const USamestepWalkGrid& Grid, ss::unreal::Lobby& Lobby) {
    const std::string Letters =
        std::string(ss::unreal::terrain_letters) + SamestepStrings::ToUtf8(Grid.OwnLetters);
    const ss::Result<std::string> Map = ss::unreal::map_text(
        Grid.Width, Grid.Height, {Grid.Cells.GetData(), static_cast<size_t>(Grid.Cells.Num())},
        Letters);
    if (!Map) return Map.error();
    Lobby.map = *Map;
    Lobby.metres = Grid.Metres;
    for (const uint16 Level : Grid.Levels)
        Lobby.heights += {static_cast<char>(Level & 0xff), static_cast<char>(Level >> 8)};
    return std::monostate{};
}

}  // namespace

ss::Error SamestepGathering::CannotLoad(const std::string& What, const FString& Path) {
    return {SS_INVALID_CONFIG,
            "cannot load " + What + " \"" + SamestepStrings::ToUtf8(Path) + "\""};
}

ss::Result<ss::unreal::Value> SamestepGathering::Encode(const ss::unreal::Catalogue& Catalogue,
                                                        const FSamestepRecord& Record) {
    const ss::Result<ss::TypeInfo> Type = Catalogue.named(SamestepStrings::ToUtf8(Record.Type));
    if (!Type) return Type.error();
    ss::unreal::Fields Fields;
    for (const TPair<FString, FString>& Field : Record.Fields) {
        Fields.emplace_back(SamestepStrings::ToUtf8(Field.Key),
                            SamestepStrings::ToUtf8(Field.Value));
    }
    return ss::unreal::encode(*Type, Fields);
}

ss::Result<ss::unreal::Lobby> SamestepGathering::GatherLobby(const FSamestepMatchOptions& Options,
                                                             const ss::unreal::Catalogue& Catalogue,
                                                             UWorld& World) {
    ss::unreal::Lobby Lobby;
    Lobby.seed = static_cast<uint64>(Options.Seed);
    Lobby.players = Options.Players;
    for (const int32 Team : Options.Teams) Lobby.teams.push_back(Team);
    for (const FSamestepRecord& Faction : Options.Factions) {
        const ss::Result<ss::unreal::Value> Encoded = Encode(Catalogue, Faction);
        if (!Encoded) return Encoded.error();
        Lobby.factions.push_back(*Encoded);
    }
    for (const FSamestepStartingUnits& Army : Options.StartingUnits) {
        Lobby.armies.push_back(
            {Army.Player, SamestepStrings::ToUtf8(Army.UnitType), Army.Count, Army.At.Get().xy()});
    }
    const FVector Origin = ASamestepOrigin::Find(World);
    for (TActorIterator<ASamestepArmy> Army(&World); Army; ++Army) {
        if (Army->Player > Options.Players) continue;
        const ss::Vector At = FFixedVector::FromCentimeters(Army->GetActorLocation() - Origin);
        Lobby.armies.push_back(
            {Army->Player, SamestepStrings::ToUtf8(Army->UnitType), Army->Count, At.xy()});
    }
    // The engine lists actors in no fixed order, and one seed must always give one match.
    std::sort(Lobby.armies.begin() + Options.StartingUnits.Num(), Lobby.armies.end(),
              [](const ss::unreal::Army& A, const ss::unreal::Army& B) {
                  return std::tie(A.player, A.unit, A.at.x, A.at.y, A.count) <
                         std::tie(B.player, B.unit, B.at.x, B.at.y, B.count);
              });
    if (Options.WalkGrid.IsNull()) return Lobby;

    const USamestepWalkGrid* Grid = Options.WalkGrid.LoadSynchronous();
    if (!Grid) return CannotLoad("the walk grid", Options.WalkGrid.ToString());
    if (const ss::Result<> Read = GatherGround(*Grid, Lobby); !Read) return Read.error();
    return Lobby;
}

ss::Result<> SamestepGathering::AddAssets(const FSamestepMatchOptions& Options,
                                          const ss::Definition& Game, ss::Setup& Setup) {
    if (!Options.Collision.IsNull()) {
        const USamestepCollision* Collision = Options.Collision.LoadSynchronous();
        if (!Collision) return CannotLoad("the collision", Options.Collision.ToString());
        if (const ss::Result<> Added = Collision->AddTo(Setup); !Added) return Added.error();
    }
    if (Options.Scripts.IsEmpty()) return std::monostate{};
    std::deque<std::string> Names;
    std::vector<ss::scripts::Script> Scripts;
    for (const TSoftObjectPtr<USamestepScript>& Asset : Options.Scripts) {
        const USamestepScript* Script = Asset.LoadSynchronous();
        if (!Script) return CannotLoad("the script", Asset.ToString());
        Scripts.push_back({Names.emplace_back(SamestepStrings::ToUtf8(Script->ScriptName)).c_str(),
                           {reinterpret_cast<const char*>(Script->Module.GetData()),
                            static_cast<size_t>(Script->Module.Num())}});
    }
    return ss::scripts::set_scripts(Setup, Game, Scripts);
}
