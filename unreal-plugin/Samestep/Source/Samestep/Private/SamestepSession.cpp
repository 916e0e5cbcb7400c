// Opens matches, and lends them the engine's clock, task system and profiler.
#include "SamestepSession.h"

#include "Async/ParallelFor.h"
#include "Async/TaskGraphInterfaces.h"
#include "Engine/World.h"
#include "HAL/PlatformTime.h"
#include "Portable/text.hpp"
#include "ProfilingDebugging/CpuProfilerTrace.h"
#include "SamestepGathering.h"
#include "SamestepSettings.h"
#include "SamestepStrings.h"
#include "SamestepSubsystem.h"

THIRD_PARTY_INCLUDES_START
#include <samestep/scripts.hpp>
THIRD_PARTY_INCLUDES_END

namespace {

// A game without scripts has no log.
void LogScripts(const ss::View& View) {
    const ss::Result<std::string> Log = ss::scripts::script_log(View);
    for (const std::string_view Line : ss::unreal::split(Log ? *Log : std::string_view(), '\n')) {
        if (Line.empty()) continue;
        UE_LOG(LogSamestep, Display, TEXT("%s"), *SamestepStrings::FromUtf8(std::string(Line)));
    }
}

void AddInsightsScopes([[maybe_unused]] ss::Services& Services) {
#if CPUPROFILERTRACE_ENABLED
    // Decided once a tick, so that scopes stay paired if tracing starts or stops meanwhile.
    const auto bIsTracing = std::make_shared<bool>(false);
    Services.enter = [bIsTracing](ss::StageKind Kind, const char* Id) {
        const bool bIsTick = Kind == ss::StageKind::tick;
        if (bIsTick) *bIsTracing = UE_TRACE_CHANNELEXPR_IS_ENABLED(CpuChannel);
        if (*bIsTracing) FCpuProfilerTrace::OutputBeginDynamicEvent(bIsTick ? "Samestep tick" : Id);
    };
    Services.leave = [bIsTracing](ss::StageKind, const char*) {
        if (*bIsTracing) FCpuProfilerTrace::OutputEndEvent();
    };
#endif
}

ss::Result<ss::Player> ToPlayerNumber(int32 Player) {
    if (Player >= 0 && Player <= 16) return static_cast<ss::Player>(Player);
    return ss::Error{SS_UNKNOWN_PLAYER, "there is no player " + std::to_string(Player)};
}

ss::Result<> HostOn(FSamestepSession& Session, const UWorld& World,
                    const FSamestepMatchOptions& Options, const ss::Setup& Setup,
                    const ss::SavedSnapshot* Saved) {
    const std::string Password = SamestepStrings::ToUtf8(Options.Password);
    ss_client_options Hosting = ss_client_options_default();
    Hosting.password = Password.c_str();
    Hosting.setup = Saved ? nullptr : Setup.handle();
    Hosting.snapshot = Saved ? Saved->handle() : nullptr;
    Hosting.starts_when_full = Options.bStartWhenFull;
    Hosting.pacing = Options.bWaitForEveryone ? SS_PACING_WAIT_FOR_EVERYONE : SS_PACING_SCHEDULED;
    Hosting.allows_spectators = Options.bAllowSpectators;
    // A dedicated server simulates too, so its own game is the one that guests must match.
    Hosting.is_referee = World.GetNetMode() == NM_DedicatedServer;
    if (Hosting.is_referee) Hosting.seat_count = 0;
    return Session.Connect(Hosting, Options.Relay);
}

}  // namespace

FSamestepSession::FSamestepSession(ss::unreal::Game InGame, const ss::Definition& InDefinition)
    : Game(std::move(InGame)), Definition(InDefinition), Catalogue(InDefinition) {}

ss::Microseconds FSamestepSession::Now() {
    return static_cast<ss::Microseconds>(FPlatformTime::Seconds() * 1e6);
}

FSamestepSession::FOpened FSamestepSession::Prepare() {
    ss::Result<ss::unreal::Game> Gathered = SamestepGathering::GatherGame();
    if (!Gathered) return Gathered.error();
    const ss::Result<ss::Definition> Frozen = Gathered->freeze();
    if (!Frozen) return Frozen.error();
    return TSharedPtr<FSamestepSession>(
        MakeShared<FSamestepSession>(std::move(*Gathered), *Frozen));
}

FSamestepSession::FOpened FSamestepSession::Start(const USamestepSubsystem& Owner,
                                                  const FSamestepMatchOptions& Options,
                                                  bool bAsHost) {
    FOpened Opened = Prepare();
    if (!Opened) return Opened;
    FSamestepSession& Session = **Opened;
    const ss::Result<ss::unreal::Lobby> Chosen =
        SamestepGathering::GatherLobby(Options, Session.Catalogue, *Owner.GetWorld());
    if (!Chosen) return Chosen.error();
    ss::Result<ss::Setup> Setup = Chosen->setup(Session.Definition);
    if (!Setup) return Setup.error();
    const ss::Result<> Added = SamestepGathering::AddAssets(Options, Session.Definition, *Setup);
    if (!Added) return Added.error();
    Session.bHasAssets = !Options.Collision.IsNull() || !Options.Scripts.IsEmpty();
    if (Owner.FinishSetup) Owner.FinishSetup(*Setup);

    std::optional<ss::SavedSnapshot> File;
    if (Options.SavedMatch.IsEmpty()) {
        Session.Lobby = *Chosen;
    } else {
        const std::string Path =
            SamestepStrings::ToUtf8(SamestepStrings::SavedPath(Options.SavedMatch));
        ss::Result<ss::SavedSnapshot> Read = ss::SavedSnapshot::read_file(Path.c_str());
        if (!Read) return Read.error();
        File = std::move(*Read);
    }
    // A host runs it too, so that a bad set-up fails here and not when everyone has come.
    const ss::SavedSnapshot* Saved = File ? &*File : nullptr;
    ss::Result<ss::Session> First =
        Saved ? ss::Session::resume(Session.Definition, *Saved)
              : ss::Session::local(ss::Simulation::create(Session.Definition, *Setup));
    if (!First) return First.error();
    if (bAsHost) {
        const ss::Result<> Hosted = HostOn(Session, *Owner.GetWorld(), Options, *Setup, Saved);
        return Hosted ? Opened : FOpened(Hosted.error());
    }
    Session.Match = std::move(*First);
    return Opened;
}

FSamestepSession::FOpened FSamestepSession::Join(const FSamestepJoinOptions& Options) {
    const ss::Result<ss::Player> Seat = ToPlayerNumber(Options.Player);
    if (!Seat) return Seat.error();
    ss_seat_claim Claim = {*Seat, false, {}};
    const std::string Token = SamestepStrings::ToUtf8(Options.RejoinToken);
    if (!Token.empty() && !ss::unreal::from_text(Token, Claim)) {
        return ss::Error{SS_INVALID_ARGUMENT,
                         "the rejoin token is not one that GetRejoinToken gave"};
    }
    FOpened Opened = Prepare();
    if (!Opened) return Opened;

    const std::string Password = SamestepStrings::ToUtf8(Options.Password);
    ss_client_options Joining = ss_client_options_default();
    Joining.password = Password.c_str();
    Joining.seats = &Claim;
    Joining.seat_count = Options.bSpectate ? 0 : 1;
    std::optional<ss::unreal::Value> Faction;
    ss_seat_choice Choice = {nullptr, 0, static_cast<uint8>(FMath::Clamp(Options.Team, 0, 255))};
    if (!Options.Faction.Type.IsEmpty()) {
        const ss::Result<ss::unreal::Value> Encoded =
            SamestepGathering::Encode((*Opened)->Catalogue, Options.Faction);
        if (!Encoded) return Encoded.error();
        if (Encoded->type.kind() != "seat") {
            return ss::Error{SS_INVALID_ARGUMENT, "a faction must be of the game's seat type"};
        }
        Choice.data = Faction.emplace(*Encoded).words.data();
        Choice.size = Faction->type.size();
    } else if (Options.Team != 0 && (*Opened)->Catalogue.seat_type()) {
        return ss::Error{SS_INVALID_ARGUMENT, "this game has factions, so give one with the team"};
    }
    if (Faction || Options.Team != 0) Joining.choices = &Choice;
    const ss::Result<> Connected = (*Opened)->Connect(Joining, Options.Relay);
    return Connected ? Opened : FOpened(Connected.error());
}

FSamestepSession::FOpened FSamestepSession::Watch(const FString& File, int32 Player) {
    const ss::Result<ss::Player> Viewer = ToPlayerNumber(Player);
    if (!Viewer) return Viewer.error();
    const std::string Path = SamestepStrings::ToUtf8(SamestepStrings::SavedPath(File));
    ss::Result<ss::Replay> Replay = ss::Replay::read_file(Path.c_str());
    if (!Replay) return Replay.error();
    FOpened Opened = Prepare();
    if (!Opened) return Opened;

    const ss::Result<> Adopted =
        (*Opened)->Adopt(ss::Session::replay((*Opened)->Definition, std::move(Replay), *Viewer));
    return Adopted ? Opened : FOpened(Adopted.error());
}

ss::Result<> FSamestepSession::Adopt(ss::Result<ss::Session> Opened) {
    if (!Opened) return Opened.error();
    Match = std::move(*Opened);
    return std::monostate{};
}

ss::Result<> FSamestepSession::Connect(ss_client_options Options, const FSamestepRelay& Relay) {
    const USamestepSettings& Project = *GetDefault<USamestepSettings>();
    Options.prediction_ticks = static_cast<uint32>(FMath::Max(Project.PredictionTicks, 0));
    Options.timeout_us = static_cast<uint64>(FMath::Max(Project.TimeoutSeconds, 1)) * 1000000;
    if (!Relay.Address.IsEmpty()) {
        using SamestepStrings::ToUtf8;
        return Adopt(ss::Session::relay(
            Now(), Definition, Options,
            ss::RelayLink::connect(ToUtf8(Relay.Address), ToUtf8(Relay.MatchName),
                                   ToUtf8(Relay.Certificate), ToUtf8(Relay.Ticket))));
    }
    Options.packet_bytes = ss::unreal::rpc_packet_bytes;
    Network.emplace(static_cast<uint32>(FMath::Max(Project.BytesPerSecond, 0)));
    return Adopt(Options.setup || Options.snapshot
                     ? ss::Session::host(Now(), Definition, Options)
                     : ss::Session::guest(Now(), Definition, Options));
}

void FSamestepSession::SetParallel(bool bParallel) {
    ss::Services Services;
    const int32 Helpers = bParallel ? FTaskGraphInterface::Get().GetNumWorkerThreads() : 0;
    Services.workers = static_cast<size_t>(Helpers) + 1;
    Services.run = [bParallel](size_t Count, ss::Job Job) {
        ParallelFor(
            static_cast<int32>(Count), [Job](int32 Number) { Job(static_cast<size_t>(Number)); },
            bParallel ? EParallelForFlags::Unbalanced : EParallelForFlags::ForceSingleThread);
    };
    Services.after_tick = LogScripts;
    AddInsightsScopes(Services);
    Match->use(Services);
}
