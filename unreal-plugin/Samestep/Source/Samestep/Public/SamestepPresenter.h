#pragma once

#include "CoreMinimal.h"
#include "Components/ActorComponent.h"
#include "SamestepPresenter.generated.h"

class USamestepSubsystem;

/** A component that shows something of its world's match. */
UCLASS(Abstract)
class SAMESTEP_API USamestepPresenter : public UActorComponent {
    GENERATED_BODY()

public:
    void BeginPlay() override;
    void EndPlay(const EEndPlayReason::Type EndPlayReason) override;

protected:
    /** Each engine frame. bIsNewFrame says whether the match's frame has changed since the last. */
    virtual void Present(USamestepSubsystem& /*Subsystem*/, bool /*bIsNewFrame*/) {}

private:
    void OnPresent();

    uint64 ShownFrameNumber = 0;
};
