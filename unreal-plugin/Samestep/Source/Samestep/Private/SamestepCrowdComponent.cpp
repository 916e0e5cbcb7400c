#include "SamestepCrowdComponent.h"

#include "Engine/World.h"
#include "SamestepStrings.h"
#include "SamestepSubsystem.h"

USamestepCrowdComponent::USamestepCrowdComponent() {
    NumCustomDataFloats = 1;
    SetMobility(EComponentMobility::Movable);
    SetCollisionEnabled(ECollisionEnabled::NoCollision);
    SetCanEverAffectNavigation(false);
}

FSamestepEntity USamestepCrowdComponent::GetInstanceEntity(int32 InstanceIndex) const {
    return Shown.IsValidIndex(InstanceIndex) ? Shown[InstanceIndex].Entity : ss::Entity();
}

void USamestepCrowdComponent::BeginPlay() {
    Super::BeginPlay();
    auto* Subsystem = UWorld::GetSubsystem<USamestepSubsystem>(GetWorld());
    if (Subsystem && GetNetMode() != NM_DedicatedServer) {
        Subsystem->OnPresent.AddUObject(this, &USamestepCrowdComponent::Present);
    }
}

void USamestepCrowdComponent::EndPlay(const EEndPlayReason::Type EndPlayReason) {
    if (auto* Subsystem = UWorld::GetSubsystem<USamestepSubsystem>(GetWorld())) {
        Subsystem->OnPresent.RemoveAll(this);
    }
    Super::EndPlay(EndPlayReason);
}

void USamestepCrowdComponent::Present() {
    const USamestepSubsystem& Subsystem = *GetWorld()->GetSubsystem<USamestepSubsystem>();
    const bool bIsNewFrame = ShownFrameNumber != Subsystem.GetFrameNumber();
    ShownFrameNumber = Subsystem.GetFrameNumber();
    if (bIsNewFrame) ChooseEntities(Subsystem.GetFrame());
    if (bIsNewFrame && Subsystem.GetFrame() && !UnitType.IsEmpty()) {
        const std::pair Wanted(Subsystem.GetMatchNumber(), SamestepStrings::ToUtf8(UnitType));
        if (std::exchange(Checked, Wanted) != Wanted) Subsystem.RequireRow(TEXT("units"), UnitType);
    }

    const ss::Span<const ss::FloatTransform> Poses = Subsystem.GetInterpolatedPoses();
    ShownTransforms.Reset(Shown.Num());
    for (const FShown& One : Shown) {
        const auto& [At, Turn, Size] = Poses[One.PoseIndex];
        ShownTransforms.Add(MeshTransform *
                            FTransform(FQuat(Turn[0], Turn[1], Turn[2], Turn[3]).GetNormalized(),
                                       FVector(At[0], At[1], At[2]) * 100.0 + Subsystem.GetOrigin(),
                                       FVector(Size[0], Size[1], Size[2])));
    }
    if (bIsNewFrame) MatchInstances();
    if (Shown.IsEmpty()) return;
    BatchUpdateInstancesTransforms(0, ShownTransforms, true, false, true);
    MarkRenderInstancesDirty();
}

void USamestepCrowdComponent::ChooseEntities(const ss::Frame* Frame) {
    Shown.Reset();
    if (!Frame) return;
    const ss::Ref<ss::rts::UnitType> Wanted(SamestepStrings::ToUtf8(UnitType));
    const ss::Span<const ss::Pose> Poses = Frame->poses();
    for (size_t Index = 0; Index != Poses.size(); ++Index) {
        const ss::Pose& Pose = Poses[Index];
        if (OnlyPlayer >= 0 && Pose.owner != OnlyPlayer) continue;
        if (!UnitType.IsEmpty()) {
            const ss::rts::Unit* Unit = Frame->get<ss::rts::Unit>(Pose.entity);
            if (!Unit || Unit->unit_type != Wanted) continue;
        }
        if (!Filter || Filter(*Frame, Pose)) Shown.Add(FShown{Pose.entity, Index, Pose.owner});
    }
}

// Instances are only added and removed at the end, so that none is renumbered.
void USamestepCrowdComponent::MatchInstances() {
    TArray<int32> Surplus;
    for (int32 Index = GetInstanceCount() - 1; Index >= Shown.Num(); --Index) Surplus.Add(Index);
    if (!Surplus.IsEmpty()) RemoveInstances(Surplus);

    const int32 Kept = GetInstanceCount();
    if (Kept < Shown.Num()) {
        AddInstances(TArray<FTransform>(ShownTransforms.GetData() + Kept, Shown.Num() - Kept),
                     false, true);
    }
    for (int32 Index = 0; Index < Shown.Num(); ++Index) {
        SetCustomDataValue(Index, 0, static_cast<float>(Shown[Index].Player));
    }
}
