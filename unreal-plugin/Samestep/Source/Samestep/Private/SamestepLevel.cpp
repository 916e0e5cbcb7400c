#include "SamestepLevel.h"

#include "Components/SceneComponent.h"
#include "EngineUtils.h"

ASamestepOrigin::ASamestepOrigin() {
    RootComponent = CreateDefaultSubobject<USceneComponent>(TEXT("Root"));
}

FVector ASamestepOrigin::Find(UWorld& World) {
    const TActorIterator<ASamestepOrigin> First(&World);
    return First ? First->GetActorLocation() : FVector(0, 0, 0);
}

ASamestepArmy::ASamestepArmy() {
    RootComponent = CreateDefaultSubobject<USceneComponent>(TEXT("Root"));
}
