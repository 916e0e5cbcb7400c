#pragma once

#include <map>

#include "CoreMinimal.h"
#include "Portable/catalogue.hpp"
#include "Portable/game.hpp"
#include "Portable/lobby.hpp"
#include "Portable/rpc_links.hpp"
#include "UObject/WeakObjectPtr.h"
#include "UObject/WeakObjectPtrTemplates.h"

class USamestepLinkComponent;
class USamestepSubsystem;
class UWorld;
struct FSamestepJoinOptions;
struct FSamestepMatchOptions;
struct FSamestepRecord;
struct FSamestepRelay;

/** One match in one world. The subsystem shares it, so that a handler may end the match. */
struct FSamestepSession {
    using FOpened = ss::Result<TSharedPtr<FSamestepSession>>;

    // SamestepSession.cpp
    static FOpened Start(const USamestepSubsystem& Owner, const FSamestepMatchOptions& Options,
                         bool bAsHost);
    static FOpened Join(const FSamestepJoinOptions& Options);
    static FOpened Watch(const FString& File, int32 Player);
    /** The game as it is now, without a match. */
    static FOpened Prepare();
    static ss::Microseconds Now();
    FSamestepSession(ss::unreal::Game InGame, const ss::Definition& InDefinition);
    ss::Result<> Connect(ss_client_options Options, const FSamestepRelay& Relay);
    ss::Result<> Adopt(ss::Result<ss::Session> Opened);
    void SetParallel(bool bParallel);

    // SamestepLinkComponent.cpp
    /** Notices links that have come and gone. */
    void UpdateLinks(UWorld& World);
    void SendParcels();
    /** Says goodbye, and as the host takes its links away. */
    void CloseLinks();
    /** Whether it has lost its host, and can go on under another. */
    bool IsInterrupted() const;
    /** Goes on as the host, or else as a guest once a link has been offered. */
    ss::Result<> Resume(bool bAsHost);

    // SamestepBroadcasts.cpp
    void Broadcast(USamestepSubsystem& Owner, const ss::Progress& Progress);
    /** Tells a new world of the match that has been carried into it. */
    void BroadcastArrival(USamestepSubsystem& Owner);
    void BroadcastMatchEvent(USamestepSubsystem& Owner, const ss::MatchEvent& Event);
    void BroadcastFrame(USamestepSubsystem& Owner, const ss::Frame& Frame);
    static FSamestepRecord ToRecord(const ss::TypeInfo& Type, const void* Value);

    ss::unreal::Game Game;
    ss::Definition Definition;
    ss::unreal::Catalogue Catalogue;
    /** Known only where a new match was started or hosted. */
    std::optional<ss::unreal::Lobby> Lobby;
    std::optional<ss::Session> Match;
    /** Only if the match is played over Unreal's own connections. */
    std::optional<ss::unreal::RpcLinks> Network;
    bool bIsOver = false;
    bool bHasLostHost = false;
    /** Whether the world has yet to be told of the entities that are already there. */
    bool bIsNewToWorld = false;
    bool bHasAssets = false;

    std::map<ss::Link, TWeakObjectPtr<USamestepLinkComponent>> Links;
    ss::Link LastLink = ss::host_link;

    std::vector<ss::FloatTransform> Interpolated;
    bool bIsInterpolatedStale = true;
};
