// What goes into a match, and what comes out of one.
#pragma once

#include "CoreMinimal.h"
#include "SamestepCollision.h"
#include "SamestepFixed.h"
#include "SamestepRecord.h"
#include "SamestepScript.h"
#include "SamestepWalkGrid.h"
#include "UObject/SoftObjectPtr.h"
#include "SamestepOptions.generated.h"

/** Units that stand on the free ground nearest a point on tick 0. */
USTRUCT(BlueprintType)
struct SAMESTEP_API FSamestepStartingUnits {
    GENERATED_BODY()

    /** From 1; 0 is nobody. */
    UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Samestep")
    int32 Player = 1;

    /** A unit type's row name. */
    UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Samestep")
    FString UnitType;

    UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Samestep")
    int32 Count = 1;

    /** In metres. Z does not count. */
    UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Samestep")
    FFixedVector At;
};

/** A match on a relay. With an address, the match goes through it and not through Unreal's
 * connection. */
USTRUCT(BlueprintType)
struct SAMESTEP_API FSamestepRelay {
    GENERATED_BODY()

    /** HOST:PORT. */
    UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Samestep")
    FString Address;

    /** The same for all who play together. */
    UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Samestep")
    FString MatchName;

    /** What the relay announces. Without it, the relay's must be publicly signed. */
    UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Samestep")
    FString Certificate;

    /** What the game's matchmaker gave this player, if the relay asks for one. */
    UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Samestep")
    FString Ticket;
};

/** What a lobby chooses. The host sends it to those who join. */
USTRUCT(BlueprintType)
struct SAMESTEP_API FSamestepMatchOptions {
    GENERATED_BODY()

    /** The seed of every random stream. */
    UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Samestep")
    int64 Seed = 0;

    /** How many seats, up to 16. */
    UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Samestep")
    int32 Players = 1;

    /** Each seat's team, player 1's first. 0 is no team. */
    UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Samestep")
    TArray<int32> Teams;

    /** Without one, all ground is open. */
    UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Samestep")
    TSoftObjectPtr<USamestepWalkGrid> WalkGrid;

    /** The units that stand on the map on tick 0. */
    UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Samestep")
    TArray<FSamestepStartingUnits> StartingUnits;

    /** A file from SaveMatch, to go on with in place of all the above. */
    UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Samestep")
    FString SavedMatch;

    /** What those who join must give. */
    UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Samestep")
    FString Password;

    /** Whether a hosted match starts once every seat is taken, or only on StartNow. */
    UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Samestep")
    bool bStartWhenFull = true;

    /** Whether a tick waits for everyone's input. Otherwise late input moves to a later tick. */
    UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Samestep")
    bool bWaitForEveryone = false;

    /** Whether guests without a seat may watch, and so see everything. */
    UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Samestep")
    bool bAllowSpectators = false;

    /** Values of the game's seat type, player 1's first. Players may choose others before the
     * start. */
    UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Samestep")
    TArray<FSamestepRecord> Factions;

    /** Static bodies, for a game with physics. */
    UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Samestep")
    TSoftObjectPtr<USamestepCollision> Collision;

    /** For a game with scripts. They run in this order. */
    UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Samestep")
    TArray<TSoftObjectPtr<USamestepScript>> Scripts;

    /** For HostMatch. */
    UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Samestep")
    FSamestepRelay Relay;
};

/** How to join a hosted match. */
USTRUCT(BlueprintType)
struct SAMESTEP_API FSamestepJoinOptions {
    GENERATED_BODY()

    UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Samestep")
    FString Password;

    /** The seat to take; 0 is the lowest free one. */
    UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Samestep")
    int32 Player = 0;

    /** From GetRejoinToken, to reclaim a seat in a running match. */
    UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Samestep")
    FString RejoinToken;

    /** Takes no seat, and sees everything, if the host allows spectators. */
    UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Samestep")
    bool bSpectate = false;

    /** A record of the game's seat type. If it is empty, the host's choice stands. */
    UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Samestep")
    FSamestepRecord Faction;

    /** 0 is no team. In a game with a seat type, give Faction too. */
    UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Samestep")
    int32 Team = 0;

    UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Samestep")
    FSamestepRelay Relay;
};

/** Why a match is over, in short. */
UENUM(BlueprintType)
enum class ESamestepCloseReason : uint8 {
    /** The message says what. */
    Other = 0,
    /** The other side left, or the replay is over. */
    Ended,
    /** The games differ. */
    Mismatch,
    Password,
    /** The match is full, or the seat is someone else's. */
    NoSeat,
    TimedOut,
    /** The host dropped this player. */
    Dropped,
    Desync,
    /** Game code failed, or a replay did not play as it was recorded. */
    Simulation,
};

/** Why a match is over for a player, or why they were turned away. */
USTRUCT(BlueprintType)
struct SAMESTEP_API FSamestepClosure {
    GENERATED_BODY()

    UPROPERTY(BlueprintReadOnly, Category = "Samestep")
    ESamestepCloseReason Reason = ESamestepCloseReason::Other;

    UPROPERTY(BlueprintReadOnly, Category = "Samestep")
    FString Message;

    /** For a mismatch, a line for each difference: "units.rifle.speed: host 4, you 4.5". */
    UPROPERTY(BlueprintReadOnly, Category = "Samestep")
    TArray<FString> Differences;
};

/** How far an event can be trusted. */
UENUM(BlueprintType)
enum class ESamestepEventStatus : uint8 {
    Confirmed = 0,
    /** It will come again, confirmed or cancelled. */
    Predicted,
    /** The predicted event with this key did not happen after all. */
    Cancelled,
};

/** Something that happened in the simulation, and that the local player may know of. */
USTRUCT(BlueprintType)
struct SAMESTEP_API FSamestepEvent {
    GENERATED_BODY()

    UPROPERTY(BlueprintReadOnly, Category = "Samestep")
    FSamestepRecord Record;

    /** Null unless it is about an entity. */
    UPROPERTY(BlueprintReadOnly, Category = "Samestep")
    FSamestepEntity Entity;

    /** The player that it is about, or that entity's owner. */
    UPROPERTY(BlueprintReadOnly, Category = "Samestep")
    int32 Player = 0;

    UPROPERTY(BlueprintReadOnly, Category = "Samestep")
    int64 Tick = 0;

    /** Names this one event, the same on every machine. */
    UPROPERTY(BlueprintReadOnly, Category = "Samestep")
    int64 Key = 0;

    UPROPERTY(BlueprintReadOnly, Category = "Samestep")
    ESamestepEventStatus Status = ESamestepEventStatus::Confirmed;
};
