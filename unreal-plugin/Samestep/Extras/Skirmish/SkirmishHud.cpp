#include "SkirmishHud.h"

#include "GameFramework/PlayerController.h"
#include "SamestepCommanderComponent.h"

void ASkirmishHud::DrawHUD() {
    Super::DrawHUD();
    const auto* Commander =
        GetOwningPlayerController()->FindComponentByClass<USamestepCommanderComponent>();
    FVector2D From(0, 0), To(0, 0);
    if (!Commander || !Commander->GetDraggedBox(From, To)) return;
    DrawRect(FLinearColor(1, 1, 1, 0.2f), static_cast<float>(FMath::Min(From.X, To.X)),
             static_cast<float>(FMath::Min(From.Y, To.Y)),
             static_cast<float>(FMath::Abs(To.X - From.X)),
             static_cast<float>(FMath::Abs(To.Y - From.Y)));
}
