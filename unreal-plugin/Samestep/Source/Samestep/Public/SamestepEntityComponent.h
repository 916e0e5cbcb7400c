#pragma once

#include "CoreMinimal.h"
#include "SamestepFixed.h"
#include "SamestepPresenter.h"
#include "SamestepEntityComponent.generated.h"

DECLARE_DYNAMIC_MULTICAST_DELEGATE_OneParam(FSamestepBindingDelegate, FSamestepEntity, BoundEntity);

/**
 * Makes its actor follow an entity, between ticks too, and hides it while the entity is out of
 * sight. Each machine spawns such actors for itself: they must not replicate.
 */
UCLASS(ClassGroup = "Samestep", meta = (BlueprintSpawnableComponent))
class SAMESTEP_API USamestepEntityComponent : public USamestepPresenter {
    GENERATED_BODY()

public:
    /** Follows this entity from now on. With a null one it leaves the actor alone. */
    UFUNCTION(BlueprintCallable, Category = "Samestep")
    void BindEntity(FSamestepEntity NewEntity);

    UFUNCTION(BlueprintPure, Category = "Samestep")
    FSamestepEntity GetEntity() const { return Entity; }

    /** Whether the actor is destroyed when its entity is seen to go, or its match ends. */
    UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Samestep")
    bool bDestroyWithEntity = true;

    /** The same when it goes out of sight. Turn it off to keep one actor for each entity. */
    UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Samestep")
    bool bDestroyWhenHidden = true;

    /** The actor has its entity. A spawner binds it after BeginPlay, so read its owner here. */
    UPROPERTY(BlueprintAssignable, Category = "Samestep")
    FSamestepBindingDelegate OnBound;

protected:
    void Present(USamestepSubsystem& Subsystem, bool bIsNewFrame) override;

private:
    FSamestepEntity Entity;
    uint64 MatchNumber = 0;
};
