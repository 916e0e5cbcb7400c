#pragma once

#include "Engine/EngineTypes.h"
#include "GameFramework/Actor.h"
#include "UObject/WeakObjectPtrTemplates.h"

class APlayerController;
struct FCollisionShape;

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
    T* SpawnActor() {
        return NewObject<T>(this);
    }

    FConstPlayerControllerIterator GetPlayerControllerIterator() const {
        return FConstPlayerControllerIterator(StandInControllers);
    }
    APlayerController* GetFirstPlayerController() const {
        return StandInControllers.empty() ? nullptr : StandInControllers[0];
    }

    bool OverlapBlockingTestByChannel(const FVector& Pos, const FQuat& Rot,
                                      ECollisionChannel TraceChannel,
                                      const FCollisionShape& CollisionShape) const;
    /** Only along an axis. */
    bool LineTraceTestByChannel(const FVector& Start, const FVector& End,
                                ECollisionChannel TraceChannel) const;

    ENetMode StandInNetMode = NM_Standalone;
    bool bStandInIsPaused = false;
    UObject* StandInSubsystem = nullptr;
    std::vector<APlayerController*> StandInControllers;
    /** The low and high corners of boxes that block pawns. */
    std::vector<std::pair<FVector, FVector>> StandInBlocks;
};
