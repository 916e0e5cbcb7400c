#include "SamestepLevel.h"

#include "Components/SceneComponent.h"
#include "EngineUtils.h"

ASamestepMarker::ASamestepMarker() {
    RootComponent = CreateDefaultSubobject<USceneComponent>(TEXT("Root"));
#if WITH_EDITORONLY_DATA
    RootComponent->bVisualizeComponent = true;
    bIsSpatiallyLoaded = false;
#endif
}

FVector ASamestepOrigin::Find(UWorld& World) {
    const TActorIterator<ASamestepOrigin> First(&World);
    return First ? First->GetActorLocation() : FVector(0, 0, 0);
}
