// The strategy modules' tables besides unit types, as data assets.
#pragma once

#include "CoreMinimal.h"
#include "SamestepContent.h"
#include "SamestepStrategyRows.generated.h"

/** The built-in kinds of terrain. */
UENUM(BlueprintType)
enum class ESamestepTerrain : uint8 { Ground = 0, Swamp, Water, Trees, Wall };

/** A kind of terrain, such as a road. */
UCLASS(BlueprintType)
class SAMESTEP_API USamestepTerrainKind : public USamestepRow {
    GENERATED_BODY()

public:
    ss::unreal::Table GetTable() const override {
        return ss::unreal::table_of<ss::rts::TerrainKind>();
    }

    /** Stands for it in a walk grid. Without one, it is the first letter of the row's name. */
    UPROPERTY(EditAnywhere, BlueprintReadOnly, Category = "Ground")
    FString Letter;

    /** What it is to sight, and to units without a movement class. */
    UPROPERTY(EditAnywhere, BlueprintReadOnly, Category = "Ground")
    ESamestepTerrain Like = ESamestepTerrain::Ground;
};

/** How fast a movement class is on one kind of terrain. */
USTRUCT(BlueprintType)
struct SAMESTEP_API FSamestepTerrainSpeed {
    GENERATED_BODY()

    /** "ground", "swamp", "water", "trees", "wall", or the row name of a kind of your own. */
    UPROPERTY(EditAnywhere, BlueprintReadOnly, Category = "Ground")
    FString Terrain;

    /** Multiplies a unit's speed. */
    UPROPERTY(EditAnywhere, BlueprintReadOnly, Category = "Ground")
    FFixedPoint Factor = ss::Fixed(1);
};

/** Where units can go, and how fast. */
UCLASS(BlueprintType)
class SAMESTEP_API USamestepMovementClass : public USamestepRow {
    GENERATED_BODY()

public:
    ss::unreal::Table GetTable() const override {
        return ss::unreal::table_of<ss::rts::MovementClass>();
    }

    /** Kinds that are left out are impassable. With none it walks on ground and swamp. */
    UPROPERTY(EditAnywhere, BlueprintReadOnly, Category = "Ground")
    TArray<FSamestepTerrainSpeed> Speeds;

    /** The steepest ground that it can stand on, as rise over run. */
    UPROPERTY(EditAnywhere, BlueprintReadOnly, Category = "Ground")
    FFixedPoint MaxSlope = ss::rts::MovementClass().max_slope;

    /** On a slope, its speed is divided by 1 + this times the slope. */
    UPROPERTY(EditAnywhere, BlueprintReadOnly, Category = "Ground")
    FFixedPoint SlopeDrag = ss::rts::MovementClass().slope_drag;

    /** With more than 0 it flies, so many metres above the ground. */
    UPROPERTY(EditAnywhere, BlueprintReadOnly, Category = "Ground")
    FFixedPoint Altitude = ss::rts::MovementClass().altitude;

    /** In metres a second in each second. With 0 it starts and stops at once. */
    UPROPERTY(EditAnywhere, BlueprintReadOnly, Category = "Ground")
    FFixedPoint Acceleration = ss::rts::MovementClass().acceleration;

    /** Of its tightest turn, in metres. */
    UPROPERTY(EditAnywhere, BlueprintReadOnly, Category = "Ground")
    FFixedPoint TurningRadius = ss::rts::MovementClass().turning_radius;

    /** Whether it passes through other units, as workers do at a mine. */
    UPROPERTY(EditAnywhere, BlueprintReadOnly, Category = "Ground")
    bool bIgnoresUnits = false;

    /** Whether it leans with the ground. */
    UPROPERTY(EditAnywhere, BlueprintReadOnly, Category = "Ground")
    bool bTilts = false;
};

/** A kind of armour. */
UCLASS(BlueprintType)
class SAMESTEP_API USamestepArmour : public USamestepRow {
    GENERATED_BODY()

public:
    ss::unreal::Table GetTable() const override {
        return ss::unreal::table_of<ss::rts::ArmourKind>();
    }

    /** Health points that are taken off each blow, though 1 always gets through. */
    UPROPERTY(EditAnywhere, BlueprintReadOnly, Category = "Combat")
    FFixedPoint Reduction = ss::rts::ArmourKind().reduction;
};

/** How well a kind of damage does against one armour. */
USTRUCT(BlueprintType)
struct SAMESTEP_API FSamestepMatchup {
    GENERATED_BODY()

    UPROPERTY(EditAnywhere, BlueprintReadOnly, Category = "Combat")
    TSoftObjectPtr<USamestepArmour> Armour;

    /** Multiplies the damage. With 0 that armour is not shot at. */
    UPROPERTY(EditAnywhere, BlueprintReadOnly, Category = "Combat")
    FFixedPoint Factor = ss::rts::Matchup().factor;
};

/** Whether a weapon hits aircraft. By range, one on the ground needs 2 m for that. */
UENUM(BlueprintType)
enum class ESamestepHits : uint8 { ByRange = 0, Ground, Air, Both };

/** What a shot hurts, and how much. */
UCLASS(BlueprintType)
class SAMESTEP_API USamestepDamageKind : public USamestepRow {
    GENERATED_BODY()

public:
    ss::unreal::Table GetTable() const override {
        return ss::unreal::table_of<ss::rts::DamageKind>();
    }

    /** Any other armour takes the damage as it is. */
    UPROPERTY(EditAnywhere, BlueprintReadOnly, Category = "Combat")
    TArray<FSamestepMatchup> Against;

    /** The share of the damage at the rim of a splash. */
    UPROPERTY(EditAnywhere, BlueprintReadOnly, Category = "Combat")
    FFixedPoint SplashEdge = ss::rts::DamageKind().splash_edge;

    UPROPERTY(EditAnywhere, BlueprintReadOnly, Category = "Combat")
    ESamestepHits Hits = ESamestepHits::ByRange;

    /** Whether its weapons leave a target alone that their team's shots are about to kill. */
    UPROPERTY(EditAnywhere, BlueprintReadOnly, Category = "Combat")
    bool bAvoidsOverkill = false;

    /** Whether it ignores armour's reduction. */
    UPROPERTY(EditAnywhere, BlueprintReadOnly, Category = "Combat")
    bool bPierces = false;
};

/** A number that an effect can change. */
UENUM(BlueprintType)
enum class ESamestepStat : uint8 { Speed = 0, Sight, Range, Cooldown, Damage, Health };

/** Whom an effect acts on. */
UENUM(BlueprintType)
enum class ESamestepAffects : uint8 { All = 0, Enemies, Allies, Caster };

/** What an ability does to a unit, or around a point. */
UCLASS(BlueprintType)
class SAMESTEP_API USamestepEffect : public USamestepRow {
    GENERATED_BODY()

public:
    ss::unreal::Table GetTable() const override { return ss::unreal::table_of<ss::rts::Effect>(); }

    /** It acts on every unit within so many metres. With 0, only on the target. */
    UPROPERTY(EditAnywhere, BlueprintReadOnly, Category = "Ability")
    FFixedPoint Radius = ss::rts::Effect().radius;

    UPROPERTY(EditAnywhere, BlueprintReadOnly, Category = "Ability")
    ESamestepAffects Affects = ESamestepAffects::All;

    /** It acts only on what has one of these classes. */
    UPROPERTY(EditAnywhere, Category = "Ability")
    uint32 TargetClasses = ss::rts::Effect().target_classes;

    UPROPERTY(EditAnywhere, BlueprintReadOnly, Category = "Ability")
    FFixedPoint Damage = ss::rts::Effect().damage;

    UPROPERTY(EditAnywhere, BlueprintReadOnly, Category = "Ability")
    TSoftObjectPtr<USamestepDamageKind> DamageKind;

    UPROPERTY(EditAnywhere, BlueprintReadOnly, Category = "Ability")
    FFixedPoint Healing = ss::rts::Effect().healing;

    /** In seconds. */
    UPROPERTY(EditAnywhere, BlueprintReadOnly, Category = "Ability")
    FFixedPoint Stun = ss::rts::Effect().stun;

    /** In metres. */
    UPROPERTY(EditAnywhere, BlueprintReadOnly, Category = "Ability")
    FFixedPoint KnockBack = ss::rts::Effect().knock_back;

    /** Seconds for which its modifier and the units that it spawns last. With 0, for ever. */
    UPROPERTY(EditAnywhere, BlueprintReadOnly, Category = "Ability")
    FFixedPoint Duration = ss::rts::Effect().duration;

    /** The number that the next three change, as a modifier does. */
    UPROPERTY(EditAnywhere, BlueprintReadOnly, Category = "Ability")
    ESamestepStat Stat = ESamestepStat::Speed;

    UPROPERTY(EditAnywhere, BlueprintReadOnly, Category = "Ability")
    FFixedPoint Add = ss::rts::Effect().add;

    UPROPERTY(EditAnywhere, BlueprintReadOnly, Category = "Ability")
    FFixedPoint Increase = ss::rts::Effect().increase;

    UPROPERTY(EditAnywhere, BlueprintReadOnly, Category = "Ability")
    FFixedPoint Multiply = ss::rts::Effect().multiply;

    /** What it spawns for the caster's owner. */
    UPROPERTY(EditAnywhere, BlueprintReadOnly, Category = "Ability")
    TSoftObjectPtr<USamestepUnitType> Spawn;

    /** How many. */
    UPROPERTY(EditAnywhere, BlueprintReadOnly, Category = "Ability")
    int32 Count = 1;
};

/** What an ability is cast at. */
UENUM(BlueprintType)
enum class ESamestepAbilityTarget : uint8 { None = 0, Point, Unit, Enemy, Ally };

/** Something that a unit can be ordered to cast. */
UCLASS(BlueprintType)
class SAMESTEP_API USamestepAbility : public USamestepRow {
    GENERATED_BODY()

public:
    ss::unreal::Table GetTable() const override { return ss::unreal::table_of<ss::rts::Ability>(); }

    UPROPERTY(EditAnywhere, BlueprintReadOnly, Category = "Ability")
    ESamestepAbilityTarget Target = ESamestepAbilityTarget::None;

    /** A unit that it is cast at must have one of these classes. */
    UPROPERTY(EditAnywhere, Category = "Ability")
    uint32 TargetClasses = ss::rts::Ability().target_classes;

    /** In metres. */
    UPROPERTY(EditAnywhere, BlueprintReadOnly, Category = "Ability")
    FFixedPoint Range = ss::rts::Ability().range;

    /** Seconds for which the caster stands still first. */
    UPROPERTY(EditAnywhere, BlueprintReadOnly, Category = "Ability")
    FFixedPoint CastTime = ss::rts::Ability().cast_time;

    /** In seconds. */
    UPROPERTY(EditAnywhere, BlueprintReadOnly, Category = "Ability")
    FFixedPoint Cooldown = ss::rts::Ability().cooldown;

    /** The energy that it takes. */
    UPROPERTY(EditAnywhere, BlueprintReadOnly, Category = "Ability")
    FFixedPoint Cost = ss::rts::Ability().cost;

    /** Up to four, which happen in this order. */
    UPROPERTY(EditAnywhere, BlueprintReadOnly, Category = "Ability")
    TArray<TSoftObjectPtr<USamestepEffect>> Effects;
};

/** How a group stands: in ranks, with the shortest ranges in front. */
UCLASS(BlueprintType)
class SAMESTEP_API USamestepFormation : public USamestepRow {
    GENERATED_BODY()

public:
    ss::unreal::Table GetTable() const override {
        return ss::unreal::table_of<ss::rts::Formation>();
    }

    /** About how many times as wide as deep it is, unless it has a Width. */
    UPROPERTY(EditAnywhere, BlueprintReadOnly, Category = "Formation")
    FFixedPoint Ratio = ss::rts::Formation().ratio;

    /** Metres between the edges of neighbours. */
    UPROPERTY(EditAnywhere, BlueprintReadOnly, Category = "Formation")
    FFixedPoint Gap = ss::rts::Formation().gap;

    /** How many stand in the first rank. With 0, Ratio decides. */
    UPROPERTY(EditAnywhere, BlueprintReadOnly, Category = "Formation")
    int32 Width = 0;

    /** With a Width, how many more stand in each further rank. */
    UPROPERTY(EditAnywhere, BlueprintReadOnly, Category = "Formation")
    int32 Widening = 0;

    /** Whether the group marches in its ranks, at the speed of its slowest unit. */
    UPROPERTY(EditAnywhere, BlueprintReadOnly, Category = "Formation")
    bool bKeepsTogether = true;
};
