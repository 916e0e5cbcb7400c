#include "SamestepPresenter.h"

#include "Engine/World.h"
#include "SamestepSubsystem.h"

void USamestepPresenter::BeginPlay() {
    Super::BeginPlay();
    if (auto* Subsystem = UWorld::GetSubsystem<USamestepSubsystem>(GetWorld())) {
        Subsystem->OnPresent.AddUObject(this, &USamestepPresenter::OnPresent);
    }
}

void USamestepPresenter::EndPlay(const EEndPlayReason::Type EndPlayReason) {
    if (auto* Subsystem = UWorld::GetSubsystem<USamestepSubsystem>(GetWorld())) {
        Subsystem->OnPresent.RemoveAll(this);
    }
    Super::EndPlay(EndPlayReason);
}

void USamestepPresenter::OnPresent() {
    USamestepSubsystem& Subsystem = *GetWorld()->GetSubsystem<USamestepSubsystem>();
    const uint64 Number = Subsystem.GetFrameNumber();
    Present(Subsystem, std::exchange(ShownFrameNumber, Number) != Number);
}
