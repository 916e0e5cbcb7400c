// Tells the engine what has happened. Any handler may end the match, and then nothing more is told.
#include "Portable/text.hpp"
#include "SamestepSession.h"
#include "SamestepStrings.h"
#include "SamestepSubsystem.h"

namespace {

ESamestepCloseReason ToCloseReason(uint32 Reason) {
    switch (Reason) {
        case SS_REASON_LEFT:
            return ESamestepCloseReason::Ended;
        case SS_REASON_VERSION:
        case SS_REASON_MISMATCH:
        case SS_REASON_LOCAL_PROFILE:
            return ESamestepCloseReason::Mismatch;
        case SS_REASON_PASSWORD:
            return ESamestepCloseReason::Password;
        case SS_REASON_FULL:
        case SS_REASON_SEAT:
        case SS_REASON_NO_SUCH_SEAT:
        case SS_REASON_TOKEN:
            return ESamestepCloseReason::NoSeat;
        case SS_REASON_HANDSHAKE:
        case SS_REASON_TIMED_OUT:
            return ESamestepCloseReason::TimedOut;
        case SS_REASON_DROPPED:
            return ESamestepCloseReason::Dropped;
        case SS_REASON_DESYNC:
            return ESamestepCloseReason::Desync;
        case SS_REASON_SIMULATION:
            return ESamestepCloseReason::Simulation;
        default:
            return ESamestepCloseReason::Other;
    }
}

FSamestepClosure ToClosure(const ss::MatchEvent& Event) {
    FSamestepClosure Closure;
    Closure.Reason = ToCloseReason(Event.reason);
    Closure.Message = SamestepStrings::FromUtf8(Event.message);
    if (Closure.Reason != ESamestepCloseReason::Mismatch) return Closure;
    for (const std::string_view Line : ss::unreal::split(Event.message, '\n')) {
        Closure.Differences.Add(SamestepStrings::FromUtf8(std::string(Line)));
    }
    return Closure;
}

void SaveDesyncedState(const ss::SavedSnapshot& State, int32 Player) {
    const FString Path = SamestepStrings::WritablePath(
        FString::Printf(TEXT("desync-%u-player-%d.snapshot"), uint32{State.tick()}, Player));
    const ss::Result<> Written = State.write_file(TCHAR_TO_UTF8(*Path));
    const FString Outcome = Written ? Path : SamestepStrings::FromUtf8(Written.error().message);
    UE_LOG(LogSamestep, Error, TEXT("This peer's state, for `samestep diff`: %s"), *Outcome);
}

}  // namespace

void FSamestepSession::Broadcast(USamestepSubsystem& Owner, const ss::Progress& Progress) {
    if (!Progress.recording_error.empty()) Owner.Report({SS_IO, Progress.recording_error});
    if (Progress.desync_bundle) SaveDesyncedState(*Progress.desync_bundle, Match->player());
    for (const ss::MatchEvent& Event : Progress.host_events) {
        if (Event.kind != SS_MATCH_CLOSED || Owner.Session.Get() != this) continue;
        const FSamestepClosure Closure = ToClosure(Event);
        UE_LOG(LogSamestep, Display, TEXT("A guest is out of the match: %s"), *Closure.Message);
        Owner.OnGuestClosed.Broadcast(Closure);
    }
    // The last frame comes before the news that the match is over.
    for (const ss::MatchEvent& Event : Progress.events) {
        if (Event.kind != SS_MATCH_CLOSED) BroadcastMatchEvent(Owner, Event);
    }
    if (const std::optional<ss::Frame> Frame = Match->frame(); Frame && Progress.has_new_frame) {
        BroadcastFrame(Owner, *Frame);
    }
    for (const ss::MatchEvent& Event : Progress.events) {
        if (Event.kind == SS_MATCH_CLOSED) BroadcastMatchEvent(Owner, Event);
    }
}

void FSamestepSession::BroadcastArrival(USamestepSubsystem& Owner) {
    const std::optional<ss::Frame> Frame = Match->frame();
    if (!Frame) return;
    Owner.OnLoaded.Broadcast(Match->view().tick());
    for (const ss::Pose& Pose : Frame->poses()) {
        if (Owner.Session.Get() == this) Owner.OnEntityAppeared.Broadcast(Pose.entity);
    }
}

void FSamestepSession::BroadcastMatchEvent(USamestepSubsystem& Owner, const ss::MatchEvent& Event) {
    if (Owner.Session.Get() != this) return;
    TArray<int32> Players;
    if (Event.kind == SS_MATCH_LOADED) {
        Owner.OnLoaded.Broadcast(Event.tick);
    } else if (Event.kind == SS_MATCH_SEATS_CHANGED) {
        int32 Player = 0;
        for (const ss_seat& Seat : Match->client()->seats()) {
            ++Player;
            if (Seat.is_taken) Players.Add(Player);
        }
        Owner.OnSeatsChanged.Broadcast(Players);
    } else if (Event.kind == SS_MATCH_WAITING) {
        for (const ss::Player Player : Event.players) Players.Add(Player);
        Owner.OnWaiting.Broadcast(Players);
    } else if (Event.kind == SS_MATCH_DESYNC) {
        UE_LOG(LogSamestep, Error, TEXT("Desync on tick %u"), uint32{Event.tick});
        Owner.OnDesync.Broadcast(Event.tick);
        if (Owner.Session.Get() == this && Event.was_tie && Event.players.empty())
            Owner.OnUnresolvedDesync.Broadcast(Event.tick);
    } else if (Event.kind == SS_MATCH_BOT_FAILED) {
        Owner.Report({SS_REFUSED, "a bot has failed, and was removed: " + Event.message});
    } else if (Event.kind == SS_MATCH_CLOSED) {
        bIsOver = true;
        if (Event.reason == SS_REASON_TIMED_OUT && !Match->is_hosting()) bHasLostHost = true;
        const FSamestepClosure Closure = ToClosure(Event);
        UE_LOG(LogSamestep, Warning, TEXT("Out of the match: %s"), *Closure.Message);
        Owner.OnClosed.Broadcast(Closure);
        if (Owner.Session.Get() == this && IsInterrupted())
            Owner.OnHostLost.Broadcast(Match->successor());
    }
}

void FSamestepSession::BroadcastFrame(USamestepSubsystem& Owner, const ss::Frame& Frame) {
    const auto Tell = [&](const auto& Delegate, const auto& What) {
        if (Owner.Session.Get() == this) Delegate.Broadcast(What);
    };
    // Entities appear before their events, and go after them.
    for (const ss::Entity Entity : Frame.appeared())
        Tell(Owner.OnEntityAppeared, FSamestepEntity(Entity));
    Tell(Owner.OnFrame, Frame);
    ss_event Raw{};
    for (size_t Nth = 0;
         Owner.OnEvent.IsBound() && ss_frame_event(Frame.handle(), Nth, &Raw) == SS_OK; ++Nth) {
        const ss::TypeInfo* Type = Catalogue.find(Raw.type);
        if (!Type) continue;
        FSamestepEvent Event;
        Event.Record = ToRecord(*Type, Raw.payload);
        Event.Entity = ss::Entity::from_c(Raw.subject.entity);
        Event.Player = Raw.subject.kind == SS_SUBJECT_PLAYER ? Raw.subject.player : Raw.owner;
        Event.Tick = Raw.tick;
        Event.Key = static_cast<int64>(Raw.key);
        Event.Status = static_cast<ESamestepEventStatus>(Raw.status);
        Tell(Owner.OnEvent, Event);
    }
    if (Frame.dropped_events() != 0) {
        UE_LOG(LogSamestep, Warning, TEXT("%llu events did not fit in one frame"),
               uint64{Frame.dropped_events()});
    }
    for (const ss::Entity Entity : Frame.hidden())
        Tell(Owner.OnEntityHidden, FSamestepEntity(Entity));
    for (const ss::Entity Entity : Frame.destroyed())
        Tell(Owner.OnEntityDestroyed, FSamestepEntity(Entity));
    Tell(Owner.OnTicked, int64{Frame.tick()});
}

FSamestepRecord FSamestepSession::ToRecord(const ss::TypeInfo& Type, const void* Value) {
    FSamestepRecord Record;
    Record.Type = SamestepStrings::FromUtf8(std::string(Type.id()));
    for (const auto& [Path, Text] : ss::unreal::decode(Type, Value)) {
        Record.Fields.Add(SamestepStrings::FromUtf8(Path), SamestepStrings::FromUtf8(Text));
    }
    return Record;
}
