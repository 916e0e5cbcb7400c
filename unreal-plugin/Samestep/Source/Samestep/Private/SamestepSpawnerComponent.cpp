#include "SamestepSpawnerComponent.h"

#include "Engine/World.h"
#include "SamestepEntityComponent.h"
#include "SamestepStrings.h"
#include "SamestepSubsystem.h"

AActor* USamestepSpawnerComponent::GetActor(FSamestepEntity Entity) const {
    const auto Found = Actors.find(Entity.Get());
    return Found == Actors.end() ? nullptr : Found->second.Get();
}

void USamestepSpawnerComponent::Present(USamestepSubsystem& Subsystem, bool bIsNewFrame) {
    if (!bIsNewFrame || !Subsystem.GetFrame() || GetNetMode() == NM_DedicatedServer) return;
    // A copy, since an actor's BeginPlay may end the match.
    const ss::Frame Frame = *Subsystem.GetFrame();
    if (std::exchange(MatchNumber, Subsystem.GetMatchNumber()) != Subsystem.GetMatchNumber()) {
        Actors.clear();
        for (const auto& Entry : Classes) Subsystem.RequireRow(TEXT("units"), Entry.Key);
    }
    for (const ss::Entity Gone : Frame.destroyed()) Actors.erase(Gone);

    std::map<std::uint64_t, UClass*> ByKey;
    for (const auto& Entry : Classes)
        ByKey[ss::key_of(SamestepStrings::ToUtf8(Entry.Key))] = Entry.Value.Get();
    const ss::Column<ss::rts::Unit> Units = Frame.column<ss::rts::Unit>();
    for (size_t Nth = 0; Nth != Units.values.size(); ++Nth) {
        const ss::Entity Entity = Units.entities[Nth];
        UClass* Class = ByKey[Units.values[Nth].unit_type.key];
        // A passenger has no pose until it gets out.
        if (Class && !Actors.contains(Entity) && Frame.pose(Entity))
            Actors[Entity] = Spawn(Subsystem, Class, Entity);
    }
    // An actor that only hides is kept for its unit's return.
    for (const ss::Entity Hidden : Frame.hidden()) {
        const AActor* Actor = GetActor(Hidden);
        const auto* Follower =
            Actor ? Actor->FindComponentByClass<USamestepEntityComponent>() : nullptr;
        if (!Follower || Follower->bDestroyWhenHidden) Actors.erase(Hidden);
    }
}

AActor* USamestepSpawnerComponent::Spawn(const USamestepSubsystem& Subsystem, UClass* Class,
                                         ss::Entity Entity) const {
    FTransform At;
    if (!Subsystem.GetInterpolatedTransform(Entity, At)) return nullptr;
    FActorSpawnParameters Anywhere;
    Anywhere.SpawnCollisionHandlingOverride = ESpawnActorCollisionHandlingMethod::AlwaysSpawn;
    AActor* Actor = GetWorld()->SpawnActor(Class, &At, Anywhere);
    if (!Actor) return nullptr;
    // Pawns replicate by default, which would show guests a listen server's units too.
    Actor->SetReplicates(false);
    auto* Follower = Actor->FindComponentByClass<USamestepEntityComponent>();
    if (!Follower) {
        Follower = NewObject<USamestepEntityComponent>(Actor);
        Follower->RegisterComponent();
    }
    Follower->BindEntity(Entity);
    return Actor;
}
