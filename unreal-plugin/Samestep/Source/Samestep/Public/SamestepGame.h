#pragma once

#include "CoreMinimal.h"
#include "SamestepLibrary.h"

// Samestep.AddTo writes it for the module that calls it.
#if __has_include("SamestepSourceDigest.h")
#include "SamestepSourceDigest.h"
#endif

class UClass;

/**
 * The game that every world plays: what modules have registered, with the project's settings and
 * content. Use it on the game thread, from StartupModule on.
 */
class SAMESTEP_API FSamestepGame {
public:
    /** Prefer SAMESTEP_REGISTER_MODULE. Define is called for each match, in the order of the IDs.
     */
    static void RegisterModule(const FString& Id, const FString& SourceDigest,
                               TFunction<void(ss::Builder&)> Define);

    /** Makes each config property of a class a setting: Id, a dot, and its name in lower case. */
    static void RegisterSettings(const FString& Id, const UClass* Class);

    /** Forgets the module and the settings with this ID. Call it from ShutdownModule. */
    static void Unregister(const FString& Id);

    /** The game as it is now. The error names the first mistake. */
    static ss::Result<ss::Definition> Freeze();
};

/**
 * Registers Define(ss::Builder&) with the digest of this module's source, so that a player with
 * edited code is refused. The digest comes from `Samestep.AddTo(this);` in the module's Build.cs.
 */
#define SAMESTEP_REGISTER_MODULE(Id, Define) \
    FSamestepGame::RegisterModule(Id, FString(SAMESTEP_SOURCE_DIGEST), Define)
