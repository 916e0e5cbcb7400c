#pragma once

#include "CoreMinimal.h"
#include "SamestepOptions.h"
#include "Subsystems/WorldSubsystem.h"
#include "UObject/WeakObjectPtr.h"
#include "UObject/WeakObjectPtrTemplates.h"
#include "SamestepSubsystem.generated.h"

struct FSamestepSession;
class USamestepHandover;
class USamestepLinkComponent;

DECLARE_DYNAMIC_MULTICAST_DELEGATE_OneParam(FSamestepTickDelegate, int64, SimulationTick);
DECLARE_DYNAMIC_MULTICAST_DELEGATE_OneParam(FSamestepEventDelegate, const FSamestepEvent&, Event);
DECLARE_DYNAMIC_MULTICAST_DELEGATE_OneParam(FSamestepEntityDelegate, FSamestepEntity, Entity);
DECLARE_DYNAMIC_MULTICAST_DELEGATE_OneParam(FSamestepClosureDelegate, const FSamestepClosure&,
                                            Closure);
DECLARE_DYNAMIC_MULTICAST_DELEGATE_OneParam(FSamestepPlayersDelegate, const TArray<int32>&,
                                            Players);
DECLARE_DYNAMIC_MULTICAST_DELEGATE_OneParam(FSamestepPlayerDelegate, int32, Player);
DECLARE_MULTICAST_DELEGATE_OneParam(FSamestepFrameDelegate, const ss::Frame&);

/**
 * Runs a world's match. The engine submits commands and reads what the local player sees; only the
 * game's systems change state. A call that fails logs why, and leaves it in GetError. Files lie in
 * Saved/Samestep unless they have a full path. Use it on the game thread.
 */
UCLASS()
class SAMESTEP_API USamestepSubsystem : public UTickableWorldSubsystem {
    GENERATED_BODY()

public:
    /** Plays alone, as player 1. Like the next three, it ends any earlier match, unless it fails.
     */
    UFUNCTION(BlueprintCallable, Category = "Samestep|Match")
    bool StartMatch(const FSamestepMatchOptions& Options);

    /** Offers a match to a server's clients, or on a relay. A listen server takes seat 1. */
    UFUNCTION(BlueprintCallable, Category = "Samestep|Match")
    bool HostMatch(const FSamestepMatchOptions& Options);

    /** Joins the server's match, or one on a relay. OnLoaded or OnClosed follows. */
    UFUNCTION(BlueprintCallable, Category = "Samestep|Match")
    bool JoinMatch(const FSamestepJoinOptions& Options);

    /** Shows a recording as Player saw it, or with 0 as an observer. */
    UFUNCTION(BlueprintCallable, Category = "Samestep|Match")
    bool PlayReplay(const FString& File, int32 Player = 0);

    /** Takes a replay to any of its ticks. */
    UFUNCTION(BlueprintCallable, Category = "Samestep|Match")
    bool SeekReplay(int64 SimulationTick);

    /** Goes on with a match whose host was lost, here or in the world before: on a server as its
     * new host, and on a client as that one's guest. */
    UFUNCTION(BlueprintCallable, Category = "Samestep|Match")
    bool ResumeMatch();

    /** Leaves the match or the replay, if there is one. */
    UFUNCTION(BlueprintCallable, Category = "Samestep|Match")
    void EndMatch();

    /** As the host, starts with the players who have come. The others can join later. */
    UFUNCTION(BlueprintCallable, Category = "Samestep|Match")
    bool StartNow();

    /** Before the start, chooses the local player's faction and team. A faction is a record of the
     * game's seat type. With an empty one, only the team changes. */
    UFUNCTION(BlueprintCallable, Category = "Samestep|Match",
              meta = (AutoCreateRefTerm = "Faction"))
    bool ChooseFaction(const FSamestepRecord& Faction, int32 Team = 0);

    /** Has one of the game's bots play a seat. An empty name stops that. Over a network the seat
     * must be the local player's, or on the host of a running match a vacant one. */
    UFUNCTION(BlueprintCallable, Category = "Samestep|Match")
    bool SetBot(int32 Player, const FString& Bot);

    /** Pauses or resumes the match, for everyone in it. */
    UFUNCTION(BlueprintCallable, Category = "Samestep|Match")
    bool SetPaused(bool bPaused);

    /** From 10 to 1,600. Over a network only the host may. */
    UFUNCTION(BlueprintCallable, Category = "Samestep|Match")
    bool SetSpeed(int32 Percent = 100);

    /** Gives up as the local player, who can watch on. */
    UFUNCTION(BlueprintCallable, Category = "Samestep|Match")
    bool Surrender();

    /** Moves parallel systems to Unreal's task system or to the game thread. No result changes. */
    UFUNCTION(BlueprintCallable, Category = "Samestep|Match")
    bool SetParallel(bool bParallel);

    /** To load it, name it in the SavedMatch of the options for StartMatch or HostMatch. */
    UFUNCTION(BlueprintCallable, Category = "Samestep|Files")
    bool SaveMatch(const FString& File);

    /** Records a replay from now on, for PlayReplay or the command line. */
    UFUNCTION(BlueprintCallable, Category = "Samestep|Files")
    bool StartRecording(const FString& File);

    /** Finishes the replay, and closes its file. */
    UFUNCTION(BlueprintCallable, Category = "Samestep|Files")
    bool StopRecording();

    /** Writes Name.toml and the files beside it, with which the command line plays this match. */
    UFUNCTION(BlueprintCallable, Category = "Samestep|Files")
    bool ExportScenario(const FString& Name);

    /** Sends a command as the local player. Gives its sequence number, or -1. */
    UFUNCTION(BlueprintCallable, Category = "Samestep|Input",
              meta = (AutoCreateRefTerm = "Entities"))
    int64 SubmitCommand(const FSamestepRecord& Command, const TArray<FSamestepEntity>& Entities);

    /** Sets the local player's held input. */
    UFUNCTION(BlueprintCallable, Category = "Samestep|Input")
    bool HoldInput(const FSamestepRecord& Input);

    /** Whether a match has been loaded, and is not over. */
    UFUNCTION(BlueprintPure, Category = "Samestep|State")
    bool IsPlaying() const;

    /** From 1; 0 for an observer, or before a seat is taken. */
    UFUNCTION(BlueprintPure, Category = "Samestep|State")
    int32 GetLocalPlayer() const;

    /** The player who is to host once the host is lost. It is the same on every machine. */
    UFUNCTION(BlueprintPure, Category = "Samestep|State")
    int32 GetSuccessor() const;

    /** Whether there is a match for ResumeMatch. GetLocalPlayer and GetSuccessor then speak of it.
     */
    UFUNCTION(BlueprintPure, Category = "Samestep|State")
    bool CanResumeMatch() const;

    /** Where the simulation's (0, 0, 0) is in the level, in centimetres. */
    UFUNCTION(BlueprintPure, Category = "Samestep|State")
    FVector GetOrigin() const;

    /** The last confirmed tick. */
    UFUNCTION(BlueprintPure, Category = "Samestep|State")
    int64 GetSimulationTick() const;

    /** That tick's hash, as 16 hex digits. */
    UFUNCTION(BlueprintPure, Category = "Samestep|State")
    FString GetStateHash() const;

    /** The fingerprint of this match's game, as 64 hex digits. */
    UFUNCTION(BlueprintPure, Category = "Samestep|State")
    FString GetFingerprint() const;

    /** What reclaims the local seat after a lost connection. Keep it where it survives a crash. */
    UFUNCTION(BlueprintPure, Category = "Samestep|State")
    FString GetRejoinToken() const;

    /** Why the last call that failed did. */
    UFUNCTION(BlueprintPure, Category = "Samestep|State")
    FString GetError() const { return LastFailure; }

    /** The seen entities of one player, or with -1 of all. */
    UFUNCTION(BlueprintPure, Category = "Samestep|State")
    TArray<FSamestepEntity> GetEntities(int32 Player = -1) const;

    /** Those of them in the box on the map that has these two corners, as for a selection. */
    UFUNCTION(BlueprintPure, Category = "Samestep|State")
    TArray<FSamestepEntity> PickEntities(FFixedVector Corner, FFixedVector Opposite,
                                         int32 Player = -1) const;

    /** Where a seen entity is on the latest tick, and whose it is. */
    UFUNCTION(BlueprintPure, Category = "Samestep|State")
    bool GetPose(FSamestepEntity Entity, FFixedTransform& Transform, int32& Player) const;

    /** Where to draw a seen entity now, between two ticks. */
    UFUNCTION(BlueprintPure, Category = "Samestep|State")
    bool GetInterpolatedTransform(FSamestepEntity Entity, FTransform& Transform) const;

    /** An entity's component, if it is presented to the local player. */
    UFUNCTION(BlueprintPure, Category = "Samestep|State")
    bool ReadComponent(FSamestepEntity Entity, const FString& Type, FSamestepRecord& Value) const;

    /** A presented singleton of a player, or with 0 of the world. */
    UFUNCTION(BlueprintPure, Category = "Samestep|State")
    bool ReadSingleton(const FString& Type, int32 Player, FSamestepRecord& Value) const;

    /** The presented list of an entity; or if that is null, of a player; or with 0 of the world. */
    UFUNCTION(BlueprintPure, Category = "Samestep|State")
    bool ReadList(FSamestepEntity Entity, const FString& Type, int32 Player,
                  TArray<FSamestepRecord>& Values) const;

    /** A player's faction and team, in the lobby or in the match. False if there is no such seat.
     */
    UFUNCTION(BlueprintPure, Category = "Samestep|State")
    bool ReadSeat(int32 Player, FSamestepRecord& Faction, int32& Team) const;

    /** A record with every field at its type's default. Without a match it is slow, since it builds
     * the game first. */
    UFUNCTION(BlueprintPure, Category = "Samestep|State")
    bool MakeRecord(const FString& Type, FSamestepRecord& Value) const;

    /** Shows or hides one of the game's debug drawings, such as "rts.orders". */
    UFUNCTION(BlueprintCallable, Category = "Samestep|Debug")
    bool ShowDrawing(const FString& Id, bool bIsShown = true);

    /** The match has been loaded: at its start, after a rejoin or a desync, or into a new level. */
    UPROPERTY(BlueprintAssignable, Category = "Samestep")
    FSamestepTickDelegate OnLoaded;

    /** One or more ticks have run. It follows their events. */
    UPROPERTY(BlueprintAssignable, Category = "Samestep")
    FSamestepTickDelegate OnTicked;

    /** Something has happened that the local player may know of. */
    UPROPERTY(BlueprintAssignable, Category = "Samestep")
    FSamestepEventDelegate OnEvent;

    /** An entity has been spawned, or has come into sight. */
    UPROPERTY(BlueprintAssignable, Category = "Samestep")
    FSamestepEntityDelegate OnEntityAppeared;

    /** An entity has gone out of sight. */
    UPROPERTY(BlueprintAssignable, Category = "Samestep")
    FSamestepEntityDelegate OnEntityHidden;

    /** An entity has been seen to go for good. */
    UPROPERTY(BlueprintAssignable, Category = "Samestep")
    FSamestepEntityDelegate OnEntityDestroyed;

    /** This machine was turned away, or its match is over. The last frame stays until EndMatch. */
    UPROPERTY(BlueprintAssignable, Category = "Samestep")
    FSamestepClosureDelegate OnClosed;

    /** It follows OnClosed if the match can be resumed, and names the player who is to host it. */
    UPROPERTY(BlueprintAssignable, Category = "Samestep")
    FSamestepPlayerDelegate OnHostLost;

    /** On the host: the same has happened to a guest. */
    UPROPERTY(BlueprintAssignable, Category = "Samestep")
    FSamestepClosureDelegate OnGuestClosed;

    /** The seats that are taken now. */
    UPROPERTY(BlueprintAssignable, Category = "Samestep")
    FSamestepPlayersDelegate OnSeatsChanged;

    /** The match waits for these players; for none once it goes on. */
    UPROPERTY(BlueprintAssignable, Category = "Samestep")
    FSamestepPlayersDelegate OnWaiting;

    /** Hashes first differed on this tick. Its state has been saved, and who is wrong is healed. */
    UPROPERTY(BlueprintAssignable, Category = "Samestep")
    FSamestepTickDelegate OnDesync;

    /** It follows OnDesync if nothing shows who is wrong. The worlds stay apart: end the match. */
    UPROPERTY(BlueprintAssignable, Category = "Samestep")
    FSamestepTickDelegate OnUnresolvedDesync;

    /** Each new frame, once: the place to read typed events. */
    FSamestepFrameDelegate OnFrame;
    /** Each engine frame, before cameras update: the place to move what is drawn. */
    FSimpleMulticastDelegate OnPresent;
    /** If set, it finishes the set-up of each new match, as with seats and parts of the game's own.
     */
    TFunction<void(ss::Setup&)> FinishSetup;

    /** Sends a SAMESTEP_COMMAND as the local player. Gives its sequence number, or -1. */
    template <class FCommand>
    int64 Submit(const FCommand& Command, const TArray<FSamestepEntity>& Entities = {}) {
        return SubmitBytes(*ss::detail::type_as<FCommand, ss::detail::Role::command>(), &Command,
                           Entities);
    }

    /** Sets the local player's SAMESTEP_INPUT. */
    template <class FInput>
    bool Hold(const FInput& Input) {
        return HoldBytes(*ss::detail::type_as<FInput, ss::detail::Role::input>(), &Input);
    }

    /** What the local player sees, or null. Copy the frame to keep it past this engine frame. */
    const ss::Frame* GetFrame() const;
    /** Rises with each new frame, and when the match ends. */
    uint64 GetFrameNumber() const { return FrameNumber; }
    /** Rises when a match ends, and with it the meaning of its handles. */
    uint64 GetMatchNumber() const { return MatchNumber; }
    /** The frame's poses, in their order and in metres from the origin, as they should be drawn
     * now. */
    ss::Span<const ss::FloatTransform> GetInterpolatedPoses() const;
    /** Queries the confirmed world, as far as the local player sees it. None without a world. */
    std::optional<ss::View> GetView() const;
    /** This match's game, or null. */
    const ss::Definition* GetDefinition() const;
    /** For factions, bots, dropping players and figures. Null without a network. Never step it. */
    ss::Client* GetClient() const;

    /** Logs an error, and gives false, unless a content table of this match has such a row. */
    bool RequireRow(const FString& Table, const FString& RowName) const;

    void Deinitialize() override;
    void Tick(float DeltaTime) override;
    /** A paused world must still answer its peers. */
    bool IsTickableWhenPaused() const override { return true; }
    TStatId GetStatId() const override;

protected:
    bool DoesSupportWorldType(const EWorldType::Type WorldType) const override;

private:
    friend struct FSamestepSession;
    friend class USamestepLinkComponent;

    bool Begin(const ss::Result<TSharedPtr<FSamestepSession>>& Opened);
    bool Report(const ss::Error& Outcome) const;
    bool RequireMatch() const;
    /** This world's match, or else the one that an earlier world has left to be resumed. */
    TSharedPtr<FSamestepSession> GetResumable() const;
    std::optional<ss::TypeInfo> FindType(const FString& Id) const;
    bool Found(ss_status Status) const;
    void ShowDrawings();
    int64 SubmitBytes(const ss_type& Type, const void* Command,
                      const TArray<FSamestepEntity>& Entities);
    bool HoldBytes(const ss_type& Type, const void* Input);

    TSharedPtr<FSamestepSession> Session;
    /** Found early, since a world that is ending may have lost its game instance. */
    TWeakObjectPtr<USamestepHandover> Handover;
    FVector Origin = FVector(0, 0, 0);
    std::vector<std::string> ShownDrawings;
    mutable FString LastFailure;
    uint64 FrameNumber = 0;
    uint64 MatchNumber = 0;
};
