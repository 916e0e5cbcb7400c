// Objects, actors, components and worlds.
#include "CollisionShape.h"
#include "Components/InstancedStaticMeshComponent.h"
#include "Engine/HitResult.h"
#include "Engine/StaticMesh.h"
#include "StandIn/Harness.h"
#include "Subsystems/WorldSubsystem.h"

UClass* StandIn::EngineClass(const char* Name, const UClass* Super) {
    static std::map<std::string, UClass> Classes;
    Classes[Name].StandInSuper = Super;
    return &Classes[Name];
}

UObject* StandIn::Keep(UObject* Object, UObject* Outer) {
    static auto& All = *new std::vector<UObject*>;
    Object->StandInOuter = Outer;
    return All.emplace_back(Object);
}

UObject* StandIn::Construct(const UClass* Class, UObject* Outer) {
    return Keep(Class->StandInConstruct(), Outer);
}

UObject* UClass::GetDefaultObject() const {
    return StandInDefault ? StandInDefault : StandInDefault = StandIn::Construct(this, nullptr);
}

ENetMode AActor::GetNetMode() const { return GetWorld()->GetNetMode(); }

bool AActor::Destroy() {
    while (!StandInComponents.empty()) StandInComponents.back()->DestroyComponent();
    return bStandInIsDestroyed = true;
}

AActor* UActorComponent::GetOwner() const { return Cast<AActor>(StandInOuter); }
ENetMode UActorComponent::GetNetMode() const { return GetWorld()->GetNetMode(); }

void UActorComponent::RegisterComponent() {
    GetOwner()->StandInComponents.push_back(this);
    BeginPlay();
    EXPECT(bStandInIsPlaying);
}

void UActorComponent::DestroyComponent() {
    EndPlay(EEndPlayReason::Destroyed);
    EXPECT(!bStandInIsPlaying);
    std::erase(GetOwner()->StandInComponents, this);
    bStandInIsDestroyed = true;
}

UBodySetup* UStaticMeshComponent::GetBodySetup() {
    return StandInMesh ? StandInMesh->StandInBody : nullptr;
}

TArray<int32> UInstancedStaticMeshComponent::AddInstances(const TArray<FTransform>& Transforms,
                                                          bool, bool bWorldSpace) {
    EXPECT(bWorldSpace);
    for (const FTransform& Transform : Transforms) StandInInstances.Add({Transform, 0});
    return {};
}

bool UInstancedStaticMeshComponent::RemoveInstances(const TArray<int32>& InstancesToRemove) {
    TArray<int32> Descending = InstancesToRemove;
    std::sort(Descending.begin(), Descending.end(), std::greater<>());
    for (const int32 Index : Descending) StandInInstances.RemoveAt(Index);
    return true;
}

bool UInstancedStaticMeshComponent::BatchUpdateInstancesTransforms(
    int32 StartInstanceIndex, const TArray<FTransform>& Transforms, bool bWorldSpace, bool, bool) {
    EXPECT(bWorldSpace);
    for (const FTransform& Transform : Transforms)
        StandInInstances[StartInstanceIndex++].Key = Transform;
    return true;
}

bool UInstancedStaticMeshComponent::SetCustomDataValue(int32 InstanceIndex, int32 CustomDataIndex,
                                                       float CustomDataValue) {
    EXPECT(CustomDataIndex < NumCustomDataFloats);
    StandInInstances[InstanceIndex].Value = CustomDataValue;
    return true;
}

bool UWorld::OverlapBlockingTestByChannel(const FVector& Pos, const FQuat&,
                                          ECollisionChannel TraceChannel,
                                          const FCollisionShape& CollisionShape) const {
    const FVector From = Pos - CollisionShape.StandInHalfExtent,
                  To = Pos + CollisionShape.StandInHalfExtent;
    return TraceChannel == ECC_Pawn &&
           std::any_of(StandInBlocks.begin(), StandInBlocks.end(), [&](const auto& Block) {
               const FVector &Low = Block.Low, &High = Block.High;
               return From.X <= High.X && To.X >= Low.X && From.Y <= High.Y && To.Y >= Low.Y &&
                      From.Z <= High.Z && To.Z >= Low.Z;
           });
}

bool UWorld::LineTraceSingleByChannel(FHitResult& OutHit, const FVector& Start, const FVector& End,
                                      ECollisionChannel TraceChannel,
                                      const FCollisionQueryParams&) const {
    EXPECT(Start.X == End.X && Start.Y == End.Y && Start.Z > End.Z);
    bool bHasHit = false;
    for (const auto& [Low, High, Actor] : StandInBlocks) {
        if (Start.X < Low.X || Start.X > High.X || Start.Y < Low.Y || Start.Y > High.Y) continue;
        const double Top = (std::min)(High.Z, Start.Z);
        if (Low.Z > Start.Z || Top < (bHasHit ? OutHit.ImpactPoint.Z : End.Z)) continue;
        OutHit.ImpactPoint = {Start.X, Start.Y, Top};
        OutHit.StandInActor = Actor;
        bHasHit = true;
    }
    return bHasHit && TraceChannel == ECC_Pawn;
}

AActor* UWorld::SpawnActor(UClass* Class, const FTransform* Transform,
                           const FActorSpawnParameters&) {
    AActor* Actor = StandInActors.emplace_back(Cast<AActor>(StandIn::Construct(Class, this)));
    Actor->StandInTransform = *Transform;
    return Actor;
}

void StandIn::TickWorld(UWorld& World) {
    World.StandInDrawn.clear();
    for (APlayerController* Controller : World.StandInControllers) {
        if (Controller->IsLocalController())
            Controller->PlayerTick(static_cast<float>(FrameSeconds));
    }
    auto* Subsystem = World.GetSubsystem<UTickableWorldSubsystem>();
    if (!Subsystem->bStandInIsDestroyed &&
        (!World.IsPaused() || Subsystem->IsTickableWhenPaused())) {
        Subsystem->Tick(static_cast<float>(FrameSeconds));
    }
    for (APlayerController* Controller : World.StandInControllers)
        Controller->StandInWasDown = Controller->StandInDown;
}
