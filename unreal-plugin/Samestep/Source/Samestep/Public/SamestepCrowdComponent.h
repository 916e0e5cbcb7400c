#pragma once

#include "CoreMinimal.h"
#include "Components/InstancedStaticMeshComponent.h"
#include "SamestepFixed.h"
#include "SamestepCrowdComponent.generated.h"

/**
 * Draws seen entities as instances of one mesh, between ticks too. Each instance's first custom
 * data value is its owner's number, for a material to colour it by.
 */
UCLASS(ClassGroup = "Samestep", meta = (BlueprintSpawnableComponent))
class SAMESTEP_API USamestepCrowdComponent : public UInstancedStaticMeshComponent {
    GENERATED_BODY()

public:
    USamestepCrowdComponent();

    /** The entity that an instance shows now, or null. */
    UFUNCTION(BlueprintPure, Category = "Samestep")
    FSamestepEntity GetInstanceEntity(int32 InstanceIndex) const;

    /** The row name of the units to draw. Empty draws every entity. */
    UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Samestep")
    FString UnitType;

    /** Whose entities to draw, or with -1 everyone's. */
    UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Samestep")
    int32 OnlyPlayer = -1;

    /** Places the mesh relative to its entity. */
    UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Samestep")
    FTransform MeshTransform;

    /** If set, an entity must pass this too. */
    TFunction<bool(const ss::Frame&, const ss::Pose&)> Filter;

    void BeginPlay() override;
    void EndPlay(const EEndPlayReason::Type EndPlayReason) override;

private:
    struct FShown {
        ss::Entity Entity;
        size_t PoseIndex;
        ss::Player Player;
    };

    void Present();
    void ChooseEntities(const ss::Frame* Frame);
    void MatchInstances();

    TArray<FShown> Shown;
    TArray<FTransform> ShownTransforms;
    uint64 ShownFrameNumber = 0;
    /** The last match and UnitType that were checked, so that a mistake is logged once. */
    std::optional<std::pair<uint64, std::string>> Checked;
};
