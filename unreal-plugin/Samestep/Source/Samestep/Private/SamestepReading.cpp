// What the engine may read of a match: the local player's frame, and a few figures.
#include "Portable/text.hpp"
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

// Find(frame, type, &value) is one of the C interface's look-ups.
template <class FFind>
bool ReadPresented(const FSamestepSession* Session, const FString& Id, FSamestepRecord& Record,
                   FFind Find) {
    Record = FSamestepRecord();
    if (!Session || !Session->Match->frame()) return false;
    const ss::TypeInfo* Known = Session->Catalogue.find(ss::key_of(SamestepStrings::ToUtf8(Id)));
    if (!Known) return false;
    const void* Value = nullptr;
    if (Find(Session->Match->frame()->handle(), Known->to_c(), &Value) != SS_OK) return false;
    Record = FSamestepSession::ToRecord(*Known, Value);
    return true;
}

}  // namespace

bool USamestepSubsystem::IsPlaying() const { return GetFrame() && !Session->bIsOver; }

int32 USamestepSubsystem::GetLocalPlayer() const { return Session ? Session->Match->player() : 0; }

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
    return Pose.has_value();
}

bool USamestepSubsystem::ReadComponent(FSamestepEntity Entity, const FString& Type,
                                       FSamestepRecord& Value) const {
    return ReadPresented(
        Session.Get(), Type, Value,
        [Entity](const ss_frame* Frame, const ss_type* Wanted, const void** Found) {
            return ss_frame_get(Frame, Entity.Get().to_c(), Wanted, Found);
        });
}

bool USamestepSubsystem::ReadSingleton(const FString& Type, int32 Player,
                                       FSamestepRecord& Value) const {
    const ss::Subject Subject =
        Player == 0 ? ss::world : static_cast<ss::Player>(FMath::Clamp(Player, 0, 255));
    return ReadPresented(
        Session.Get(), Type, Value,
        [Subject](const ss_frame* Frame, const ss_type* Wanted, const void** Found) {
            return ss_frame_singleton(Frame, Subject.to_c(), Wanted, Found);
        });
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
