#include "SkirmishController.h"

#include "Engine/Engine.h"
#include "Engine/World.h"
#include "InputCoreTypes.h"
#include "SamestepCrowdComponent.h"
#include "SamestepSubsystem.h"
#include "Simulation/skirmish.hpp"
#include "UObject/ConstructorHelpers.h"

// The cooker packages only what a constructor has loaded.
ASkirmishController::ASkirmishController() {
    static ConstructorHelpers::FObjectFinder<UStaticMesh> Cone(
        TEXT("/Engine/BasicShapes/Cone.Cone"));
    SoldierMesh = Cone.Object;
}

// Only a local player's controller gets PlayerTick.
void ASkirmishController::PlayerTick(float DeltaTime) {
    Super::PlayerTick(DeltaTime);
    if (!bHasEntered) EnterMatch();
    if (WasInputKeyJustPressed(EKeys::LeftMouseButton)) MarchToCursor();

    const USamestepSubsystem* Samestep = GetWorld()->GetSubsystem<USamestepSubsystem>();
    const ss::Frame* Frame = Samestep->GetFrame();
    const auto Seat = static_cast<ss::Player>(Samestep->GetLocalPlayer());
    if (const auto* Score = Frame ? Frame->singleton<skirmish::Score>(Seat) : nullptr) {
        const FString Line = FString::Printf(TEXT("Player %d: %d points"), int32{Seat},
                                             static_cast<int32>(Score->points));
        GEngine->AddOnScreenDebugMessage(int32{Seat}, 1.0f, FColor::White, Line);
    }
}

void ASkirmishController::EnterMatch() {
    bHasEntered = true;
    bShowMouseCursor = true;
    // A Player Start's pitch does not reach clients.
    SetControlRotation(FRotator(-45, 0, 0));

    // A controller is hidden, so the soldiers need an actor of their own.
    AActor* Stage = GetWorld()->SpawnActor<AActor>();
    USamestepCrowdComponent* Soldiers = NewObject<USamestepCrowdComponent>(Stage);
    Soldiers->SetStaticMesh(SoldierMesh);
    Soldiers->MeshTransform = FTransform(FQuat::Identity, FVector(0, 0, 50), FVector(0.8, 0.8, 1));
    Stage->SetRootComponent(Soldiers);
    Soldiers->RegisterComponent();

    USamestepSubsystem* Samestep = GetWorld()->GetSubsystem<USamestepSubsystem>();
    Samestep->OnClosed.AddDynamic(this, &ASkirmishController::ShowClosure);
    if (GetNetMode() == NM_Client) Samestep->JoinMatch(FSamestepJoinOptions());
}

void ASkirmishController::MarchToCursor() {
    FVector Eye, Direction;
    if (!DeprojectMousePositionToWorld(Eye, Direction) || Direction.Z >= 0) return;
    const ss::Vector Ground =
        FFixedVector::FromCentimeters(Eye - Direction * (Eye.Z / Direction.Z));

    USamestepSubsystem* Samestep = GetWorld()->GetSubsystem<USamestepSubsystem>();
    Samestep->Submit(ss::rts::Order::attack_move(Ground.xy()),
                     Samestep->GetEntities(Samestep->GetLocalPlayer()));
}

void ASkirmishController::ShowClosure(const FSamestepClosure& Closure) {
    GEngine->AddOnScreenDebugMessage(-1, 60.0f, FColor::Red, Closure.Message);
}
