#pragma once

#include "CoreMinimal.h"
#include "SamestepFixed.h"
#include "SamestepPresenter.h"
#include "SamestepCommanderComponent.generated.h"

DECLARE_DYNAMIC_MULTICAST_DELEGATE_OneParam(FSamestepSelectionDelegate,
                                            const TArray<FSamestepEntity>&, Units);

/** Selects the local player's units and gives them orders. Add it to the player controller.
 * Positions on the screen are in pixels, and those in the level in centimetres. */
UCLASS(ClassGroup = "Samestep", meta = (BlueprintSpawnableComponent))
class SAMESTEP_API USamestepCommanderComponent : public USamestepPresenter {
    GENERATED_BODY()

public:
    /** Selects the units in a box on the screen, or with a tiny box the one there. Buildings count
     * only if the box holds nothing that moves. */
    UFUNCTION(BlueprintCallable, Category = "Samestep")
    void SelectInBox(FVector2D Corner, FVector2D Opposite, bool bAddToSelection = false);

    /** Orders the selection to attack the enemy at Target, enter the transport or follow the friend
     * there, or move there and face Towards. */
    UFUNCTION(BlueprintCallable, Category = "Samestep")
    bool GiveOrder(FVector2D Target, FVector2D Towards, bool bQueue = false);

    /** Where the selection would stand after that order. */
    UFUNCTION(BlueprintPure, Category = "Samestep")
    TArray<FVector> PreviewPlaces(FVector2D Target, FVector2D Towards) const;

    /** The point of the ground under a pixel, in the simulation's metres, as for a command. */
    UFUNCTION(BlueprintPure, Category = "Samestep")
    bool GetGroundUnder(FVector2D Pixel, FFixedVector& Point) const;

    /** Anyone's seen unit under a pixel, or null. */
    UFUNCTION(BlueprintPure, Category = "Samestep")
    FSamestepEntity GetUnitUnder(FVector2D Pixel) const;

    /** Whether the left button is being dragged, and over which box. */
    UFUNCTION(BlueprintPure, Category = "Samestep")
    bool GetDraggedBox(FVector2D& Corner, FVector2D& Opposite) const;

    /** Units that are gone leave it. */
    UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Samestep")
    TArray<FSamestepEntity> Selection;

    /** While the right button is down, the places of the order that letting go would give. */
    UPROPERTY(BlueprintReadOnly, Category = "Samestep")
    TArray<FVector> Preview;

    /** A row of "rts.formations", such as "line", "box" or "column"; or empty for none. */
    UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Samestep")
    FString Formation;

    /** Whether the left button selects and the right one orders. Shift adds and queues. */
    UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Samestep")
    bool bReadsMouse = true;

    /** Selection differs from what it was in the last engine frame. */
    UPROPERTY(BlueprintAssignable, Category = "Samestep")
    FSamestepSelectionDelegate OnSelectionChanged;

protected:
    void Present(USamestepSubsystem& Subsystem, bool bIsNewFrame) override;

private:
    std::optional<ss::rts::Order> OrderAt(FVector2D Target, FVector2D Towards) const;
    void ReadMouse();

    TArray<FSamestepEntity> Announced;
    /** Where each button went down, while it is down. */
    std::optional<FVector2D> LeftFrom, RightFrom;
    FVector2D Mouse = FVector2D(0, 0);
};
