// The subsystem's control of its match. What reads the match is in SamestepReading.cpp.
#include "SamestepSubsystem.h"

#include <cmath>

#include "Engine/GameInstance.h"
#include "Engine/World.h"
#include "Misc/FileHelper.h"
#include "Misc/Paths.h"
#include "SamestepGathering.h"
#include "SamestepHandover.h"
#include "SamestepLevel.h"
#include "SamestepSession.h"
#include "SamestepSettings.h"
#include "SamestepStrings.h"
#include "Stats/Stats.h"

namespace {

ss::Error WriteExportedFile(const FString& Path, const std::string& Text) {
    const TArrayView<const uint8> Bytes(reinterpret_cast<const uint8*>(Text.data()),
                                        static_cast<int32>(Text.size()));
    if (FFileHelper::SaveArrayToFile(Bytes, *Path)) return {};
    return {SS_IO, "cannot write " + SamestepStrings::ToUtf8(Path)};
}

USamestepHandover* HandoverOf(const UWorld& World) {
    return UGameInstance::GetSubsystem<USamestepHandover>(World.GetGameInstance());
}

}  // namespace

bool USamestepSubsystem::StartMatch(const FSamestepMatchOptions& Options) {
    return Begin(FSamestepSession::Start(*this, Options, false));
}

bool USamestepSubsystem::HostMatch(const FSamestepMatchOptions& Options) {
    if (GetWorld()->GetNetMode() == NM_Client && Options.Relay.Address.IsEmpty())
        return Report({SS_REFUSED, "a client cannot host; call JoinMatch"});
    return Begin(FSamestepSession::Start(*this, Options, true));
}

bool USamestepSubsystem::JoinMatch(const FSamestepJoinOptions& Options) {
    if (GetWorld()->GetNetMode() != NM_Client && Options.Relay.Address.IsEmpty()) {
        return Report(
            {SS_REFUSED, "only a client can join without a relay; call HostMatch or StartMatch"});
    }
    return Begin(FSamestepSession::Join(Options));
}

bool USamestepSubsystem::PlayReplay(const FString& File, int32 Player) {
    return Begin(FSamestepSession::Watch(File, Player));
}

bool USamestepSubsystem::SeekReplay(int64 SimulationTick) {
    const auto Wanted = static_cast<uint32>(FMath::Clamp<int64>(SimulationTick, 0, 0xffffffff));
    if (!RequireMatch() || !Report(Session->Match->seek(Wanted).error())) return false;
    Session->bIsOver = false;
    return true;
}

TSharedPtr<FSamestepSession> USamestepSubsystem::GetResumable() const {
    const USamestepHandover* Keeper = HandoverOf(*GetWorld());
    return Session || !Keeper ? Session : Keeper->Kept;
}

bool USamestepSubsystem::ResumeMatch() {
    if (!CanResumeMatch()) return Report({SS_REFUSED, "no match has lost its host"});
    const TSharedPtr<FSamestepSession> Resumed = GetResumable();
    if (!Report(Resumed->Resume(GetWorld()->GetNetMode() != NM_Client).error())) return false;
    if (Session) return true;
    Resumed->bIsNewToWorld = true;
    ++FrameNumber;
    return Begin(Resumed);
}

bool USamestepSubsystem::Begin(const ss::Result<TSharedPtr<FSamestepSession>>& Opened) {
    if (!Opened) return Report(Opened.error());
    EndMatch();
    Session = *Opened;
    Handover = HandoverOf(*GetWorld());
    Origin = ASamestepOrigin::Find(*GetWorld());
    Session->SetParallel(GetDefault<USamestepSettings>()->bParallel);
    return true;
}

void USamestepSubsystem::EndMatch() {
    if (USamestepHandover* Keeper = HandoverOf(*GetWorld())) Keeper->Kept.Reset();
    if (!Session) return;
    Session->CloseLinks();
    Session.Reset();
    ++FrameNumber;
    ++MatchNumber;
}

bool USamestepSubsystem::StartNow() {
    if (!GetClient()) return Report({SS_REFUSED, "no match is being hosted"});
    return Report(GetClient()->start().error());
}

bool USamestepSubsystem::SetPaused(bool bPaused) {
    return RequireMatch() && Report(Session->Match->set_paused(bPaused).error());
}

bool USamestepSubsystem::SetSpeed(int32 Percent) {
    return RequireMatch() &&
           Report(Session->Match->set_speed(static_cast<uint32>(FMath::Max(Percent, 0))).error());
}

bool USamestepSubsystem::Surrender() {
    return RequireMatch() && Report(Session->Match->surrender().error());
}

bool USamestepSubsystem::SetParallel(bool bParallel) {
    if (!RequireMatch()) return false;
    Session->SetParallel(bParallel);
    return true;
}

bool USamestepSubsystem::SaveMatch(const FString& File) {
    if (!RequireMatch()) return false;
    const ss::Result<ss::SavedSnapshot> Saved = Session->Match->save();
    if (!Saved) return Report(Saved.error());
    return Report(Saved->write_file(TCHAR_TO_UTF8(*SamestepStrings::WritablePath(File))).error());
}

bool USamestepSubsystem::StartRecording(const FString& File) {
    if (!RequireMatch()) return false;
    const std::string Path = SamestepStrings::ToUtf8(SamestepStrings::WritablePath(File));
    return Report(Session->Match->start_recording(Path).error());
}

bool USamestepSubsystem::StopRecording() {
    return RequireMatch() && Report(Session->Match->stop_recording().error());
}

bool USamestepSubsystem::ExportScenario(const FString& Name) {
    if (!Session || !Session->Lobby) {
        return Report(
            {SS_REFUSED, "export from the machine that has started or hosted a new match"});
    }
    const ss::unreal::Lobby& Lobby = *Session->Lobby;
    const FString Stem = SamestepStrings::WritablePath(Name);
    if (Session->bHasAssets || !Lobby.factions.empty()) {
        UE_LOG(LogSamestep, Warning,
               TEXT("The scenario lacks this match's factions, collision and scripts. A replay has "
                    "them."));
    }
    const std::string Beside = SamestepStrings::ToUtf8(FPaths::GetCleanFilename(Stem));
    return (Lobby.map.empty() || Report(WriteExportedFile(Stem + TEXT(".map"), Lobby.map))) &&
           (Lobby.heights.empty() ||
            Report(WriteExportedFile(Stem + TEXT(".raw"), Lobby.heights))) &&
           Report(WriteExportedFile(Stem + TEXT(".hpp"), Session->Game.declarations())) &&
           Report(WriteExportedFile(Stem + TEXT(".toml"),
                                    Lobby.scenario(Session->Definition, Beside)));
}

int64 USamestepSubsystem::SubmitCommand(const FSamestepRecord& Command,
                                        const TArray<FSamestepEntity>& Entities) {
    if (!RequireMatch()) return -1;
    const auto Encoded = SamestepGathering::Encode(Session->Catalogue, Command);
    return Report(Encoded.error())
               ? SubmitBytes(*Encoded->type.to_c(), Encoded->words.data(), Entities)
               : -1;
}

bool USamestepSubsystem::HoldInput(const FSamestepRecord& Input) {
    if (!RequireMatch()) return false;
    const auto Encoded = SamestepGathering::Encode(Session->Catalogue, Input);
    return Report(Encoded.error()) && HoldBytes(*Encoded->type.to_c(), Encoded->words.data());
}

int64 USamestepSubsystem::SubmitBytes(const ss_type& Type, const void* Command,
                                      const TArray<FSamestepEntity>& Entities) {
    if (!RequireMatch()) return -1;
    std::vector<ss::Entity> Acting;
    Acting.reserve(static_cast<size_t>(Entities.Num()));
    for (const FSamestepEntity& Entity : Entities) Acting.push_back(Entity.Get());
    const ss::Result<std::uint32_t> Sequence = Session->Match->submit_bytes(Type, Command, Acting);
    return Report(Sequence.error()) ? int64{*Sequence} : -1;
}

bool USamestepSubsystem::HoldBytes(const ss_type& Type, const void* Input) {
    return RequireMatch() && Report(Session->Match->hold_bytes(Type, Input).error());
}

bool USamestepSubsystem::Report(const ss::Error& Outcome) const {
    if (Outcome.status == SS_OK) return true;
    LastFailure = SamestepStrings::FromUtf8(Outcome.message);
    UE_LOG(LogSamestep, Error, TEXT("%s"), *LastFailure);
    return false;
}

bool USamestepSubsystem::RequireMatch() const {
    return Session.IsValid() || Report({SS_REFUSED, "this world has no match"});
}

void USamestepSubsystem::Tick(float DeltaTime) {
    Super::Tick(DeltaTime);
    if (const TSharedPtr<FSamestepSession> Running = Session) {
        const double GameSeconds =
            GetWorld()->IsPaused() ? 0.0 : FMath::Max(static_cast<double>(DeltaTime), 0.0);
        if (std::exchange(Running->bIsNewToWorld, false)) Running->BroadcastArrival(*this);
        if (Session.Get() != Running.Get()) return;
        Running->UpdateLinks(*GetWorld());
        const ss::Progress Progress =
            Running->Match->advance(FSamestepSession::Now(),
                                    static_cast<ss::Microseconds>(std::llround(GameSeconds * 1e6)));
        Running->SendParcels();
        Running->bIsInterpolatedStale = true;
        if (Progress.has_new_frame) ++FrameNumber;
        Running->Broadcast(*this, Progress);
    }
    ShowDrawings();
    OnPresent.Broadcast();
}

void USamestepSubsystem::Deinitialize() {
    if (Session) {
        // When the server is lost the engine leaves the world at once, before any link is missed.
        if (!Session->bIsOver && !Session->Match->is_hosting()) Session->bHasLostHost = true;
        if (Handover.IsValid() && Session->IsInterrupted()) Handover->Kept = Session;
        Session->CloseLinks();
        Session.Reset();
    }
    Super::Deinitialize();
}

TStatId USamestepSubsystem::GetStatId() const {
    RETURN_QUICK_DECLARE_CYCLE_STAT(USamestepSubsystem, STATGROUP_Tickables);
}

bool USamestepSubsystem::DoesSupportWorldType(const EWorldType::Type WorldType) const {
    return WorldType == EWorldType::Game || WorldType == EWorldType::PIE;
}
