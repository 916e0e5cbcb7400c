#include "SkirmishController.h"

#include "Camera/CameraActor.h"
#include "DrawDebugHelpers.h"
#include "Engine/Engine.h"
#include "Engine/World.h"
#include "InputCoreTypes.h"
#include "Materials/MaterialInstanceDynamic.h"
#include "SamestepCrowdComponent.h"
#include "SamestepSubsystem.h"
#include "Simulation/skirmish.hpp"
#include "UObject/ConstructorHelpers.h"

// The cooker packages only what a constructor has loaded.
ASkirmishController::ASkirmishController() {
    static ConstructorHelpers::FObjectFinder<UStaticMesh> Cone(
        TEXT("/Engine/BasicShapes/Cone.Cone"));
    static ConstructorHelpers::FObjectFinder<UMaterialInterface> Plain(
        TEXT("/Engine/BasicShapes/BasicShapeMaterial.BasicShapeMaterial"));
    SoldierMesh = Cone.Object;
    SoldierMaterial = Plain.Object;
    bAutoManageActiveCameraTarget = false;
    bShowMouseCursor = true;
}

// Only a local player's controller gets PlayerTick.
void ASkirmishController::PlayerTick(float DeltaTime) {
    Super::PlayerTick(DeltaTime);
    if (!Overhead) EnterMatch();
    const auto Axis = [this](const FKey& Less, const FKey& More) {
        return (IsInputKeyDown(More) ? 1.0 : 0.0) - (IsInputKeyDown(Less) ? 1.0 : 0.0);
    };
    const FVector Pan(Axis(EKeys::S, EKeys::W), Axis(EKeys::A, EKeys::D), 0);
    Overhead->SetActorLocation(Overhead->GetActorLocation() + Pan * (2000.0 * DeltaTime));

    const USamestepSubsystem* Samestep = GetWorld()->GetSubsystem<USamestepSubsystem>();
    for (const FSamestepEntity Soldier : Commander->Selection) {
        if (FTransform At; Samestep->GetInterpolatedTransform(Soldier, At))
            DrawRing(At.GetTranslation(), FColor::White);
    }
    for (const FVector& Place : Commander->Preview) DrawRing(Place, FColor::Green);

    const ss::Frame* Frame = Samestep->GetFrame();
    const auto Seat = static_cast<ss::Player>(Samestep->GetLocalPlayer());
    if (const auto* Score = Frame ? Frame->singleton<skirmish::Score>(Seat) : nullptr) {
        const FString Line = FString::Printf(TEXT("Player %d: %d points"), int32{Seat},
                                             static_cast<int32>(Score->points));
        GEngine->AddOnScreenDebugMessage(int32{Seat}, 1.0f, FColor::White, Line);
    }
}

void ASkirmishController::EnterMatch() {
    Overhead = GetWorld()->SpawnActor<ACameraActor>(FVector(-400, 1600, 2600), FRotator(-55, 0, 0));
    SetViewTarget(Overhead);
    AddArmy(1, FLinearColor(0.05f, 0.3f, 1));
    AddArmy(2, FLinearColor(1, 0.1f, 0.03f));
    Commander = NewObject<USamestepCommanderComponent>(this);
    Commander->Formation = TEXT("box");
    Commander->RegisterComponent();

    USamestepSubsystem* Samestep = GetWorld()->GetSubsystem<USamestepSubsystem>();
    Samestep->OnClosed.AddDynamic(this, &ASkirmishController::ShowClosure);
    if (GetNetMode() == NM_Client) Samestep->JoinMatch(FSamestepJoinOptions());
}

// A controller is hidden, so the soldiers need an actor of their own.
void ASkirmishController::AddArmy(int32 Seat, const FLinearColor& Color) {
    AActor* Stage = GetWorld()->SpawnActor<AActor>();
    UMaterialInstanceDynamic* Paint = UMaterialInstanceDynamic::Create(SoldierMaterial, Stage);
    Paint->SetVectorParameterValue(TEXT("Color"), Color);
    USamestepCrowdComponent* Soldiers = NewObject<USamestepCrowdComponent>(Stage);
    Soldiers->OnlyPlayer = Seat;
    Soldiers->SetStaticMesh(SoldierMesh);
    Soldiers->SetMaterial(0, Paint);
    Soldiers->MeshTransform = FTransform(FQuat::Identity, FVector(0, 0, 50), FVector(0.8, 0.8, 1));
    Stage->SetRootComponent(Soldiers);
    Soldiers->RegisterComponent();
}

void ASkirmishController::DrawRing(const FVector& At, const FColor& Color) const {
    DrawDebugCircle(GetWorld(), At + FVector(0, 0, 5), 45, 16, Color, false, -1, 0, 0,
                    FVector(1, 0, 0), FVector(0, 1, 0), false);
}

void ASkirmishController::ShowClosure(const FSamestepClosure& Closure) {
    GEngine->AddOnScreenDebugMessage(-1, 60.0f, FColor::Red, Closure.Message);
}
