#pragma once

#include "CoreMinimal.h"
#include "Subsystems/GameInstanceSubsystem.h"
#include "SamestepHandover.generated.h"

struct FSamestepSession;

/** Keeps a guest's match while the engine changes worlds, as it does when the server is lost. */
UCLASS()
class USamestepHandover : public UGameInstanceSubsystem {
    GENERATED_BODY()

public:
    TSharedPtr<FSamestepSession> Kept;
};
