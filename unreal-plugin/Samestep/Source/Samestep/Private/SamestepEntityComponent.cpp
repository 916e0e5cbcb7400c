#include "SamestepEntityComponent.h"

#include <algorithm>

#include "Engine/World.h"
#include "GameFramework/Actor.h"
#include "SamestepSubsystem.h"

void USamestepEntityComponent::BindEntity(FSamestepEntity NewEntity) {
    const auto* Subsystem = UWorld::GetSubsystem<USamestepSubsystem>(GetWorld());
    if (!Subsystem) return;
    Entity = NewEntity;
    MatchNumber = Subsystem->GetMatchNumber();
    Present();
}

void USamestepEntityComponent::BeginPlay() {
    Super::BeginPlay();
    if (auto* Subsystem = UWorld::GetSubsystem<USamestepSubsystem>(GetWorld())) {
        Subsystem->OnPresent.AddUObject(this, &USamestepEntityComponent::Present);
    }
}

void USamestepEntityComponent::EndPlay(const EEndPlayReason::Type EndPlayReason) {
    if (auto* Subsystem = UWorld::GetSubsystem<USamestepSubsystem>(GetWorld())) {
        Subsystem->OnPresent.RemoveAll(this);
    }
    Super::EndPlay(EndPlayReason);
}

void USamestepEntityComponent::Present() {
    if (Entity.IsNull()) return;
    const USamestepSubsystem& Subsystem = *GetWorld()->GetSubsystem<USamestepSubsystem>();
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
