#pragma once

#include "Engine/EngineTypes.h"
#include "GameFramework/Actor.h"
#include "UObject/WeakObjectPtrTemplates.h"

class APlayerController;
class UGameInstance;
struct FCollisionQueryParams;
struct FCollisionShape;

struct FActorSpawnParameters {
    ESpawnActorCollisionHandlingMethod SpawnCollisionHandlingOverride =
        ESpawnActorCollisionHandlingMethod::Undefined;
};

class FConstPlayerControllerIterator {
public:
    explicit FConstPlayerControllerIterator(const std::vector<APlayerController*>& All)
        : Left(All.begin(), All.end()) {}
    explicit operator bool() const { return !Left.empty(); }
    void operator++() { Left.pop_front(); }
    const TWeakObjectPtr<APlayerController>* operator->() const { return &Left.front(); }

private:
    std::deque<TWeakObjectPtr<APlayerController>> Left;
};

class ENGINE_API UWorld : public UObject {
    STAND_IN_CLASS(UWorld, UObject)
    UWorld* GetWorld() const override { return const_cast<UWorld*>(this); }
    ENetMode GetNetMode() const { return StandInNetMode; }
    bool IsPaused() const { return bStandInIsPaused; }

    template <class T>
    T* GetSubsystem() const {
        return Cast<T>(StandInSubsystem);
    }
    template <class T>
    static T* GetSubsystem(const UWorld* World) {
        return World ? World->GetSubsystem<T>() : nullptr;
    }
    template <class T>
    T* SpawnActor(const FVector& Location = {}, const FRotator& Rotation = {0, 0, 0}) {
        T* Actor = NewObject<T>(this);
        Actor->StandInTransform = FTransform(Rotation.Quaternion(), Location, {1, 1, 1});
        return StandInActors.push_back(Actor), Actor;
    }
    AActor* SpawnActor(UClass* Class, const FTransform* Transform,
                       const FActorSpawnParameters& SpawnParameters);
    UGameInstance* GetGameInstance() const { return StandInGameInstance; }

    FConstPlayerControllerIterator GetPlayerControllerIterator() const {
        return FConstPlayerControllerIterator(StandInControllers);
    }
    APlayerController* GetFirstPlayerController() const {
        return StandInControllers.empty() ? nullptr : StandInControllers[0];
    }

    bool OverlapBlockingTestByChannel(const FVector& Pos, const FQuat& Rot,
                                      ECollisionChannel TraceChannel,
                                      const FCollisionShape& CollisionShape) const;
    /** Only downwards. */
    bool LineTraceSingleByChannel(FHitResult& OutHit, const FVector& Start, const FVector& End,
                                  ECollisionChannel TraceChannel,
                                  const FCollisionQueryParams& Params) const;

    ENetMode StandInNetMode = NM_Standalone;
    bool bStandInIsPaused = false;
    UObject* StandInSubsystem = nullptr;
    std::vector<APlayerController*> StandInControllers;
    UGameInstance* StandInGameInstance = nullptr;
    std::vector<AActor*> StandInActors;
    /** A box that blocks pawns. */
    struct FStandInBlock {
        FVector Low, High;
        AActor* Actor = nullptr;
    };
    std::vector<FStandInBlock> StandInBlocks;
    /** The last frame's debug shapes and texts, with their places. */
    mutable std::vector<std::pair<std::string, FVector>> StandInDrawn;
};
