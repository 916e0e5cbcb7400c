#include "SkirmishGameMode.h"

#include "Engine/World.h"
#include "GameFramework/SpectatorPawn.h"
#include "SamestepSubsystem.h"
#include "SkirmishController.h"
#include "SkirmishHud.h"

ASkirmishGameMode::ASkirmishGameMode() {
    PlayerControllerClass = ASkirmishController::StaticClass();
    HUDClass = ASkirmishHud::StaticClass();
    // The default pawn is a visible ball, which the camera's keys would fly about.
    DefaultPawnClass = ASpectatorPawn::StaticClass();
    Match.Players = 2;
    for (const int32 Player : {1, 2}) {
        FSamestepStartingUnits Army;
        Army.Player = Player;
        Army.UnitType = TEXT("soldier");
        Army.Count = 40;
        Army.At = ss::Vector{16, Player == 1 ? 6 : 26, 0};
        Match.StartingUnits.Add(Army);
    }
}

void ASkirmishGameMode::StartPlay() {
    Super::StartPlay();
    USamestepSubsystem* Samestep = GetWorld()->GetSubsystem<USamestepSubsystem>();
    if (GetNetMode() == NM_Standalone) {
        Samestep->StartMatch(Match);
    } else {
        Samestep->HostMatch(Match);
    }
}
