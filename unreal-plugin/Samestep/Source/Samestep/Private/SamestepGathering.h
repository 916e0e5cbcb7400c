// Turns what is registered, the settings and the assets into the engine-free description of a game.
#pragma once

#include "CoreMinimal.h"
#include "Portable/game.hpp"
#include "Portable/lobby.hpp"

class UObject;
class USamestepRow;
class UWorld;
struct FSamestepMatchOptions;
struct FSamestepRecord;

namespace SamestepGathering {

using FProperties = std::vector<ss::unreal::Property>;

/** The config properties of a settings object. Errors begin with Id. */
ss::Result<FProperties> ReadSettings(const std::string& Id, const UObject& Settings);
/** The properties that a row's class adds to USamestepRow. */
ss::Result<FProperties> ReadRow(const std::string& Id, const USamestepRow& Row);

ss::Result<ss::unreal::Game> GatherGame();
ss::Result<ss::unreal::Lobby> GatherLobby(const FSamestepMatchOptions& Options,
                                          const ss::unreal::Catalogue& Catalogue, UWorld& World);
/** Adds what no scenario holds: the options' collision and scripts. */
ss::Result<> AddAssets(const FSamestepMatchOptions& Options, const ss::Definition& Game,
                       ss::Setup& Setup);
ss::Result<ss::unreal::Value> Encode(const ss::unreal::Catalogue& Catalogue,
                                     const FSamestepRecord& Record);
ss::Error CannotLoad(const std::string& What, const FString& Path);

}  // namespace SamestepGathering
