#pragma once

#include "CoreMinimal.h"
#include "SamestepPresenter.h"
#include "SamestepFogComponent.generated.h"

class UTexture2D;

DECLARE_DYNAMIC_MULTICAST_DELEGATE_OneParam(FSamestepTextureDelegate, UTexture2D*, NewTexture);

/** Keeps the local player's fog of war in a grey texture: 0 is unexplored, a half explored, and 1
 * visible. A material's coordinates for it are (world position - Corner) / Size. */
UCLASS(ClassGroup = "Samestep", meta = (BlueprintSpawnableComponent))
class SAMESTEP_API USamestepFogComponent : public USamestepPresenter {
    GENERATED_BODY()

public:
    /** Null while nothing is hidden, as for an observer. */
    UPROPERTY(Transient, BlueprintReadOnly, Category = "Samestep")
    TObjectPtr<UTexture2D> Texture;

    /** Its lowest corner in the level, in centimetres. */
    UPROPERTY(BlueprintReadOnly, Category = "Samestep")
    FVector Corner = FVector(0, 0, 0);

    /** What it covers along X and Y, in centimetres. */
    UPROPERTY(BlueprintReadOnly, Category = "Samestep")
    FVector Size = FVector(0, 0, 0);

    /** Texture, Corner or Size is new. Give them to your material here. */
    UPROPERTY(BlueprintAssignable, Category = "Samestep")
    FSamestepTextureDelegate OnTextureChanged;

protected:
    void Present(USamestepSubsystem& Subsystem, bool bIsNewFrame) override;
};
