#pragma once

#include <map>

#include "CoreMinimal.h"
#include "GameFramework/Actor.h"
#include "SamestepFixed.h"
#include "SamestepPresenter.h"
#include "Templates/SubclassOf.h"
#include "UObject/WeakObjectPtr.h"
#include "UObject/WeakObjectPtrTemplates.h"
#include "SamestepSpawnerComponent.generated.h"

/** Spawns an actor for each unit that comes into sight. The actor gets an entity component, unless
 * it has one, which moves it and destroys it with its unit. A dedicated server spawns none. */
UCLASS(ClassGroup = "Samestep", meta = (BlueprintSpawnableComponent))
class SAMESTEP_API USamestepSpawnerComponent : public USamestepPresenter {
    GENERATED_BODY()

public:
    /** The actor that shows an entity, or null. */
    UFUNCTION(BlueprintPure, Category = "Samestep")
    AActor* GetActor(FSamestepEntity Entity) const;

    /** By a unit type's row name. Other units get no actor. */
    UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Samestep")
    TMap<FString, TSubclassOf<AActor>> Classes;

protected:
    void Present(USamestepSubsystem& Subsystem, bool bIsNewFrame) override;

private:
    AActor* Spawn(const USamestepSubsystem& Subsystem, UClass* Class, ss::Entity Entity) const;

    /** Null once the game has destroyed an actor, which then stays away while its unit is seen. */
    std::map<ss::Entity, TWeakObjectPtr<AActor>> Actors;
    std::optional<uint64> MatchNumber;
};
