// Turns what is registered, the settings and the assets into the engine-free description of a game.
#pragma once

#include "CoreMinimal.h"
#include "Portable/game.hpp"
#include "Portable/lobby.hpp"

class UObject;
class USamestepRow;
struct FSamestepMatchOptions;

namespace SamestepGathering {

using FProperties = std::vector<ss::unreal::Property>;

/** The config properties of a settings object. Errors begin with Id. */
ss::Result<FProperties> ReadSettings(const std::string& Id, const UObject& Settings);
/** The properties that a row's class adds to USamestepRow. */
ss::Result<FProperties> ReadRow(const std::string& Id, const USamestepRow& Row);

ss::Result<ss::unreal::Game> GatherGame();
ss::Result<ss::unreal::Lobby> GatherLobby(const FSamestepMatchOptions& Options);

}  // namespace SamestepGathering
