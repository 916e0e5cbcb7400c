#pragma once

#include "CoreMinimal.h"
#include "Engine/DataAsset.h"
#include "Portable/table.hpp"
#include "SamestepFixed.h"
#include "UObject/SoftObjectPtr.h"
#include "SamestepContent.generated.h"

class USamestepAbility;
class USamestepArmour;
class USamestepDamageKind;
class USamestepMovementClass;

/**
 * A row of a content table, once it is listed in the Samestep settings. Each property of a subclass
 * fills the field of its name. A reference to another row becomes that row's name; references to
 * other assets, such as meshes, stay out.
 */
UCLASS(Abstract, BlueprintType)
class SAMESTEP_API USamestepRow : public UDataAsset {
    GENERATED_BODY()

public:
    /** Override it with ss::unreal::table_of<YourRow>(). */
    virtual ss::unreal::Table GetTable() const { return {}; }

    /** The row's stable name, such as "rifle": ASCII letters, digits, _ and -. */
    UPROPERTY(EditAnywhere, BlueprintReadOnly, Category = "Row")
    FString RowName;
};

/** Which of the enemies in range a weapon picks. */
UENUM(BlueprintType)
enum class ESamestepPreference : uint8 { Nearest = 0, Weakest, Strongest, Vulnerable };

/** A unit type's weapon. */
USTRUCT(BlueprintType)
struct SAMESTEP_API FSamestepWeapon {
    GENERATED_BODY()

    /** In metres from its edge to the target's. */
    UPROPERTY(EditAnywhere, BlueprintReadOnly, Category = "Unit")
    FFixedPoint Range = ss::rts::Weapon().range;

    /** Health points for each hit. With 0 there is no weapon. */
    UPROPERTY(EditAnywhere, BlueprintReadOnly, Category = "Unit")
    FFixedPoint Damage = ss::rts::Weapon().damage;

    /** Seconds from one shot to the next. */
    UPROPERTY(EditAnywhere, BlueprintReadOnly, Category = "Unit")
    FFixedPoint Cooldown = ss::rts::Weapon().cooldown;

    /** The chance that a shot is true. */
    UPROPERTY(EditAnywhere, BlueprintReadOnly, Category = "Unit")
    FFixedPoint Accuracy = ss::rts::Weapon().accuracy;

    /** In metres a second. With 0 a shot lands at once. */
    UPROPERTY(EditAnywhere, BlueprintReadOnly, Category = "Unit")
    FFixedPoint ProjectileSpeed = ss::rts::Weapon().projectile_speed;

    /** Everything within so many metres of where a shot lands is hit. */
    UPROPERTY(EditAnywhere, BlueprintReadOnly, Category = "Unit")
    FFixedPoint Splash = ss::rts::Weapon().splash;

    /** A true shot lands within so many metres of where the target stood. With 0 it follows it. */
    UPROPERTY(EditAnywhere, BlueprintReadOnly, Category = "Unit")
    FFixedPoint Scatter = ss::rts::Weapon().scatter;

    /** How far its unit goes for enemies. With 0 its sight or its range decides. */
    UPROPERTY(EditAnywhere, BlueprintReadOnly, Category = "Unit")
    FFixedPoint Lookout = ss::rts::Weapon().lookout;

    /** It hits only what has one of these classes. */
    UPROPERTY(EditAnywhere, Category = "Unit")
    uint32 TargetClasses = ss::rts::Weapon().target_classes;

    /** Which of the enemies in range it picks. */
    UPROPERTY(EditAnywhere, BlueprintReadOnly, Category = "Unit")
    ESamestepPreference Prefers = ESamestepPreference::Nearest;

    /** It cannot shoot at what is nearer, in metres. */
    UPROPERTY(EditAnywhere, BlueprintReadOnly, Category = "Unit")
    FFixedPoint MinimumRange = ss::rts::Weapon().minimum_range;

    /** Seconds from the start of an attack to the shot. */
    UPROPERTY(EditAnywhere, BlueprintReadOnly, Category = "Unit")
    FFixedPoint WindUp = ss::rts::Weapon().wind_up;

    /** What its shots hurt, and how much. */
    UPROPERTY(EditAnywhere, BlueprintReadOnly, Category = "Unit")
    TSoftObjectPtr<USamestepDamageKind> DamageKind;
};

/** How a weapon is mounted. */
USTRUCT(BlueprintType)
struct SAMESTEP_API FSamestepTurret {
    GENERATED_BODY()

    /** In radians a second. With 0 it shoots any way. */
    UPROPERTY(EditAnywhere, BlueprintReadOnly, Category = "Unit")
    FFixedPoint TurnRate = ss::rts::Turret().turn_rate;

    /** Whether it shoots while its unit follows a move order. */
    UPROPERTY(EditAnywhere, BlueprintReadOnly, Category = "Unit")
    bool bFiresOnMove = false;

    /** Where it points at first, in radians from the way that its unit faces. */
    UPROPERTY(EditAnywhere, BlueprintReadOnly, Category = "Unit")
    FFixedPoint Angle = ss::rts::Turret().angle;
};

/** A weapon besides a unit type's first. */
USTRUCT(BlueprintType)
struct SAMESTEP_API FSamestepExtraWeapon {
    GENERATED_BODY()

    UPROPERTY(EditAnywhere, BlueprintReadOnly, Category = "Unit")
    FSamestepWeapon Weapon;

    UPROPERTY(EditAnywhere, BlueprintReadOnly, Category = "Unit")
    FSamestepTurret Turret;
};

/** What a unit pays for abilities with. */
USTRUCT(BlueprintType)
struct SAMESTEP_API FSamestepEnergy {
    GENERATED_BODY()

    /** With 0 it has none. */
    UPROPERTY(EditAnywhere, BlueprintReadOnly, Category = "Unit")
    FFixedPoint Maximum = ss::rts::Energy().maximum;

    /** What a new unit has, up to the maximum. */
    UPROPERTY(EditAnywhere, BlueprintReadOnly, Category = "Unit")
    FFixedPoint Points = ss::rts::Energy().points;

    /** Points gained in a second. */
    UPROPERTY(EditAnywhere, BlueprintReadOnly, Category = "Unit")
    FFixedPoint Regeneration = ss::rts::Energy().regeneration;
};

/** Whom a unit carries, and how it is carried. */
USTRUCT(BlueprintType)
struct SAMESTEP_API FSamestepTransport {
    GENERATED_BODY()

    /** The room that it has for passengers. */
    UPROPERTY(EditAnywhere, BlueprintReadOnly, Category = "Unit")
    int32 Capacity = 0;

    /** It takes only passengers with one of these classes. */
    UPROPERTY(EditAnywhere, Category = "Unit")
    uint32 PassengerClasses = ss::rts::Transport().passenger_classes;

    /** The room that it takes as a passenger. With 0 it cannot be one. */
    UPROPERTY(EditAnywhere, BlueprintReadOnly, Category = "Unit")
    int32 Bulk = 1;

    /** Whether its passengers get out when it is destroyed. */
    UPROPERTY(EditAnywhere, BlueprintReadOnly, Category = "Unit")
    bool bSpills = false;
};

/** A row of the strategy modules' table "units". */
UCLASS(BlueprintType)
class SAMESTEP_API USamestepUnitType : public USamestepRow {
    GENERATED_BODY()

public:
    ss::unreal::Table GetTable() const override {
        return ss::unreal::table_of<ss::rts::UnitType>();
    }

    /** In metres. */
    UPROPERTY(EditAnywhere, BlueprintReadOnly, Category = "Unit")
    FFixedPoint Radius = ss::rts::UnitType().radius;

    /** In metres a second. With 0 nothing moves it. */
    UPROPERTY(EditAnywhere, BlueprintReadOnly, Category = "Unit")
    FFixedPoint Speed = ss::rts::UnitType().speed;

    /** In radians a second. */
    UPROPERTY(EditAnywhere, BlueprintReadOnly, Category = "Unit")
    FFixedPoint TurnRate = ss::rts::UnitType().turn_rate;

    /** In metres. */
    UPROPERTY(EditAnywhere, BlueprintReadOnly, Category = "Unit")
    FFixedPoint Sight = ss::rts::UnitType().sight;

    /** With 0 it is neither targeted nor hurt. */
    UPROPERTY(EditAnywhere, BlueprintReadOnly, Category = "Unit")
    FFixedPoint Health = ss::rts::UnitType().health;

    /** With no damage it has none. */
    UPROPERTY(EditAnywhere, BlueprintReadOnly, Category = "Unit")
    FSamestepWeapon Weapon;

    /** Bits whose meaning is the game's, such as ground and air. */
    UPROPERTY(EditAnywhere, Category = "Unit")
    uint32 Classes = ss::rts::UnitType().classes;

    /** Enemies go for a higher one first. */
    UPROPERTY(EditAnywhere, BlueprintReadOnly, Category = "Unit")
    int32 Priority = ss::rts::UnitType().priority;

    /** Where it can go. With none it walks on ground and swamp. */
    UPROPERTY(EditAnywhere, BlueprintReadOnly, Category = "Unit")
    TSoftObjectPtr<USamestepMovementClass> Movement;

    /** The columns and rows of cells that it blocks, as a building. */
    UPROPERTY(EditAnywhere, Category = "Unit")
    int32 Footprint[2] = {0, 0};

    /** Whether its owner's team may pass through its footprint. */
    UPROPERTY(EditAnywhere, BlueprintReadOnly, Category = "Unit")
    bool bGate = false;

    /** Whether its footprint hides what is behind it. */
    UPROPERTY(EditAnywhere, BlueprintReadOnly, Category = "Unit")
    bool bBlocksSight = false;

    /** Whether enemies see it only where they detect. */
    UPROPERTY(EditAnywhere, BlueprintReadOnly, Category = "Unit")
    bool bCloaked = false;

    /** How far it reveals cloaked units, in metres. */
    UPROPERTY(EditAnywhere, BlueprintReadOnly, Category = "Unit")
    FFixedPoint Detects = ss::rts::UnitType().detects;

    UPROPERTY(EditAnywhere, BlueprintReadOnly, Category = "Unit")
    TSoftObjectPtr<USamestepArmour> Armour;

    /** How its first weapon is mounted. */
    UPROPERTY(EditAnywhere, BlueprintReadOnly, Category = "Unit")
    FSamestepTurret Turret;

    /** Each has a target of its own. */
    UPROPERTY(EditAnywhere, BlueprintReadOnly, Category = "Unit")
    TArray<FSamestepExtraWeapon> ExtraWeapons;

    /** Up to eight. */
    UPROPERTY(EditAnywhere, BlueprintReadOnly, Category = "Unit")
    TArray<TSoftObjectPtr<USamestepAbility>> Abilities;

    UPROPERTY(EditAnywhere, BlueprintReadOnly, Category = "Unit")
    FSamestepEnergy Energy;

    UPROPERTY(EditAnywhere, BlueprintReadOnly, Category = "Unit")
    FSamestepTransport Transport;
};
