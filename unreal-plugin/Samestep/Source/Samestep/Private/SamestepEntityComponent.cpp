#include "SamestepEntityComponent.h"

#include <algorithm>

#include "Engine/World.h"
#include "GameFramework/Actor.h"
#include "SamestepSubsystem.h"

void USamestepEntityComponent::BindEntity(FSamestepEntity NewEntity) {
    auto* Subsystem = UWorld::GetSubsystem<USamestepSubsystem>(GetWorld());
    if (!Subsystem) return;
    Entity = NewEntity;
    MatchNumber = Subsystem->GetMatchNumber();
    Present(*Subsystem, false);
    if (!Entity.IsNull()) OnBound.Broadcast(Entity);
}

void USamestepEntityComponent::Present(USamestepSubsystem& Subsystem, bool) {
    if (Entity.IsNull()) return;
    AActor& Actor = *GetOwner();
    // In another match the same handle is another entity.
    const ss::Frame* Frame =
        Subsystem.GetMatchNumber() == MatchNumber ? Subsystem.GetFrame() : nullptr;

    FTransform Transform;
    if (Frame && Subsystem.GetInterpolatedTransform(Entity, Transform)) {
        Actor.SetActorTransform(Transform, false, nullptr, ETeleportType::TeleportPhysics);
        Actor.SetActorHiddenInGame(false);
        return;
    }
    const auto IsAmong = [this](ss::Span<const ss::Entity> Entities) {
        return std::find(Entities.begin(), Entities.end(), Entity.Get()) != Entities.end();
    };
    const bool bIsGone = !Frame || IsAmong(Frame->destroyed());
    if (bIsGone) Entity = FSamestepEntity();
    if (bIsGone ? bDestroyWithEntity : bDestroyWhenHidden) {
        Actor.Destroy();
    } else if (!bIsGone) {
        Actor.SetActorHiddenInGame(true);
    }
}
