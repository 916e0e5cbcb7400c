// What the engine may read of a match: the local player's frame, and a few figures.
#include "Portable/text.hpp"
#include "SamestepLevel.h"
#include "SamestepSession.h"
#include "SamestepStrings.h"
#include "SamestepSubsystem.h"

namespace {

template <class FAccept>
TArray<FSamestepEntity> SelectPoses(const ss::Frame* Frame, int32 Player, FAccept Accept) {
    TArray<FSamestepEntity> Entities;
    if (!Frame) return Entities;
    for (const ss::Pose& Pose : Frame->poses()) {
        if ((Player < 0 || Pose.owner == Player) && Accept(Pose)) Entities.Add(Pose.entity);
    }
    return Entities;
}

ss::Subject PlayerOrWorld(int32 Player) {
    return Player == 0 ? ss::world : static_cast<ss::Player>(FMath::Clamp(Player, 0, 255));
}

}  // namespace

bool USamestepSubsystem::IsPlaying() const { return GetFrame() && !Session->bIsOver; }

int32 USamestepSubsystem::GetLocalPlayer() const {
    return GetResumable() ? GetResumable()->Match->player() : 0;
}

int32 USamestepSubsystem::GetSuccessor() const {
    return GetResumable() ? GetResumable()->Match->successor() : 0;
}

bool USamestepSubsystem::CanResumeMatch() const {
    return GetResumable() && GetResumable()->IsInterrupted();
}

FVector USamestepSubsystem::GetOrigin() const {
    return Session ? Origin : ASamestepOrigin::Find(*GetWorld());
}

int64 USamestepSubsystem::GetSimulationTick() const {
    return Session ? Session->Match->view().tick() : 0;
}

FString USamestepSubsystem::GetStateHash() const {
    return Session ? FString::Printf(TEXT("%016llx"), uint64{Session->Match->hash()}) : FString();
}

FString USamestepSubsystem::GetFingerprint() const {
    return Session ? SamestepStrings::FromUtf8(Session->Definition.fingerprint()) : FString();
}

FString USamestepSubsystem::GetRejoinToken() const {
    if (!Session || !Session->Match->seat().has_token) return FString();
    return SamestepStrings::FromUtf8(ss::unreal::to_text(Session->Match->seat()));
}

TArray<FSamestepEntity> USamestepSubsystem::GetEntities(int32 Player) const {
    return SelectPoses(GetFrame(), Player, [](const ss::Pose&) { return true; });
}

TArray<FSamestepEntity> USamestepSubsystem::PickEntities(FFixedVector Corner, FFixedVector Opposite,
                                                         int32 Player) const {
    const ss::Box2 Area{Corner.Get().component_min(Opposite).xy(),
                        Corner.Get().component_max(Opposite).xy()};
    return SelectPoses(GetFrame(), Player, [&Area](const ss::Pose& Pose) {
        return Area.contains(Pose.current.position.xy());
    });
}

bool USamestepSubsystem::GetPose(FSamestepEntity Entity, FFixedTransform& Transform,
                                 int32& Player) const {
    const ss::Pose* Pose = GetFrame() ? GetFrame()->pose(Entity) : nullptr;
    Transform = Pose ? Pose->current : ss::Transform();
    Player = Pose ? Pose->owner : 0;
    return Pose != nullptr;
}

bool USamestepSubsystem::GetInterpolatedTransform(FSamestepEntity Entity,
                                                  FTransform& Transform) const {
    const auto Pose = GetFrame() ? GetFrame()->smoothed_pose(Entity) : std::nullopt;
    const FFixedTransform Between =
        Pose ? Pose->previous.interpolate(Pose->current, Session->Match->interpolation())
             : ss::Transform();
    Transform = Between.ToTransform();
    if (Pose) Transform.AddToTranslation(Origin);
    return Pose.has_value();
}

std::optional<ss::TypeInfo> USamestepSubsystem::FindType(const FString& Id) const {
    if (!Session) return std::nullopt;
    const ss::Result<ss::TypeInfo> Known = Session->Catalogue.named(SamestepStrings::ToUtf8(Id));
    return Report(Known.error()) ? std::optional(*Known) : std::nullopt;
}

// What is not seen, or not there, is no mistake.
bool USamestepSubsystem::Found(ss_status Status) const {
    return Status != SS_ABSENT && Status != SS_STALE_ENTITY &&
           Report(ss::detail::result_of(Status).error());
}

bool USamestepSubsystem::RequireRow(const FString& Table, const FString& RowName) const {
    using SamestepStrings::ToUtf8;
    return RequireMatch() &&
           Report(Session->Catalogue.require_row(ToUtf8(Table), ToUtf8(RowName)).error());
}

bool USamestepSubsystem::MakeRecord(const FString& Type, FSamestepRecord& Value) const {
    Value = FSamestepRecord();
    const auto Game = Session ? FSamestepSession::FOpened(Session) : FSamestepSession::Prepare();
    if (!Game) return Report(Game.error());
    const ss::Result<ss::TypeInfo> Known = (*Game)->Catalogue.named(SamestepStrings::ToUtf8(Type));
    if (Known) Value = FSamestepSession::ToRecord(*Known, Known->initial());
    return Report(Known.error());
}

bool USamestepSubsystem::ReadComponent(FSamestepEntity Entity, const FString& Type,
                                       FSamestepRecord& Value) const {
    const std::optional<ss::TypeInfo> Known = FindType(Type);
    const void* Bytes = nullptr;
    const bool bIsFound =
        Known && GetFrame() &&
        Found(ss_frame_get(GetFrame()->handle(), Entity.Get().to_c(), Known->to_c(), &Bytes));
    Value = bIsFound ? FSamestepSession::ToRecord(*Known, Bytes) : FSamestepRecord();
    return bIsFound;
}

bool USamestepSubsystem::ReadSingleton(const FString& Type, int32 Player,
                                       FSamestepRecord& Value) const {
    const std::optional<ss::TypeInfo> Known = FindType(Type);
    const void* Bytes = nullptr;
    const bool bIsFound =
        Known && GetFrame() &&
        Found(ss_frame_singleton(GetFrame()->handle(), PlayerOrWorld(Player).to_c(), Known->to_c(),
                                 &Bytes));
    Value = bIsFound ? FSamestepSession::ToRecord(*Known, Bytes) : FSamestepRecord();
    return bIsFound;
}

bool USamestepSubsystem::ReadList(FSamestepEntity Entity, const FString& Type, int32 Player,
                                  TArray<FSamestepRecord>& Values) const {
    Values.Reset();
    const std::optional<ss::TypeInfo> Known = FindType(Type);
    const ss::Subject Subject = Entity.IsNull() ? PlayerOrWorld(Player) : ss::Subject(Entity.Get());
    ss_span Rows{};
    if (!Known || !GetFrame() ||
        !Found(ss_frame_list(GetFrame()->handle(), Subject.to_c(), Known->to_c(), &Rows)))
        return false;
    for (size_t Row = 0; Row != Rows.count; ++Row) {
        Values.Add(FSamestepSession::ToRecord(
            *Known, static_cast<const char*>(Rows.data) + Row * Known->size()));
    }
    return true;
}

const ss::Frame* USamestepSubsystem::GetFrame() const {
    return Session && Session->Match->frame() ? &*Session->Match->frame() : nullptr;
}

ss::Span<const ss::FloatTransform> USamestepSubsystem::GetInterpolatedPoses() const {
    if (!GetFrame()) return {};
    if (Session->bIsInterpolatedStale) {
        GetFrame()->interpolate(Session->Match->interpolation().to_f32(), Session->Interpolated);
        Session->bIsInterpolatedStale = false;
    }
    return Session->Interpolated;
}

std::optional<ss::View> USamestepSubsystem::GetView() const {
    if (!GetFrame()) return std::nullopt;
    const ss::Session& Match = *Session->Match;
    return Match.player() == ss::nobody ? Match.view() : Match.view().seen_by(Match.player());
}

const ss::Definition* USamestepSubsystem::GetDefinition() const {
    return Session ? &Session->Definition : nullptr;
}

ss::Client* USamestepSubsystem::GetClient() const {
    return Session ? Session->Match->client() : nullptr;
}
