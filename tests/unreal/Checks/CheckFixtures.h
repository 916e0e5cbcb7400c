// Settings and content, as a game or another plugin would declare them.
#pragma once

#include "CoreMinimal.h"
#include "Engine/DeveloperSettings.h"
#include "Engine/StaticMesh.h"
#include "GameFramework/Actor.h"
#include "SamestepContent.h"
#include "UObject/SoftObjectPtr.h"
#include "CheckFixtures.generated.h"

UENUM()
enum class ECheckWeather : uint8 { Clear = 0, Rain = 4 };

UCLASS(Config = Game)
class UCheckSettings : public UDeveloperSettings {
    GENERATED_BODY()

public:
    UPROPERTY(Config)
    bool bFriendlyFire = true;
    UPROPERTY(Config)
    ECheckWeather Weather = ECheckWeather::Rain;
    UPROPERTY(Config)
    FString Motto = TEXT("\"Caf\u00e9\"?\?/ \U0001F30D\\\n007");
    UPROPERTY(Config)
    FName Faction = TEXT("RedGuard");
    UPROPERTY(Config)
    FFixedVector Wind = ss::Vector{0.1_fx, ss::Fixed::min_value(), 0};
    UPROPERTY(Config)
    TArray<int64> Prices = {5, INT64_MAX};
    UPROPERTY(Config)
    int32 Corners[2] = {1, -2};
    UPROPERTY(Config)
    TSoftObjectPtr<USamestepRow> Starter;

    // None of these counts.
    UPROPERTY(Config)
    TSoftObjectPtr<UStaticMesh> Flag;
    UPROPERTY()
    float Zoom = 1;
    UPROPERTY(Config, Transient)
    float LastVolume = 1;
#if WITH_EDITORONLY_DATA
    UPROPERTY(Config)
    int32 GizmoSize = 3;
#endif
};

USTRUCT()
struct FCheckCurve {
    GENERATED_BODY()

    UPROPERTY()
    double Slope = 0;
};

UCLASS(Config = Game)
class UCheckFloatSettings : public UDeveloperSettings {
    GENERATED_BODY()

public:
    UPROPERTY(Config)
    FCheckCurve Curve;
};

UCLASS(Config = Game)
class UCheckMapSettings : public UDeveloperSettings {
    GENERATED_BODY()

public:
    UPROPERTY(Config)
    TMap<FString, int32> Costs;
};

UCLASS()
class UCheckDressedUnit : public USamestepUnitType {
    GENERATED_BODY()

public:
    UPROPERTY()
    TObjectPtr<UStaticMesh> Mesh;
};

UCLASS()
class ACheckSoldier : public AActor {
    GENERATED_BODY()
};
