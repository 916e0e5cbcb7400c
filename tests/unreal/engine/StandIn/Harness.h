// What tests use to play the engine's part.
#pragma once

#include "Engine/World.h"
#include "GameFramework/PlayerController.h"

namespace StandIn {

inline constexpr double FrameSeconds = 1.0 / 60;

ENGINE_API void SetSavedFolder(const char* Path);
ENGINE_API void AdvanceClock(double Seconds);
/** Ticks a world's local controllers, and then its subsystem. */
ENGINE_API void TickWorld(UWorld& World);
/** What was logged since the last call, as lines such as "Error: why". */
ENGINE_API std::string TakeLog();
/** The scopes that were traced since the last call, as "outer{inner{}}". */
ENGINE_API std::string TakeTrace();
/** How many jobs have run off the game thread since the last call. */
ENGINE_API int32 TakeWorkerJobs();
/** Runs a console command, and gives what it logged. */
ENGINE_API std::string Exec(UWorld* World, const char* Name, const TArray<FString>& Arguments = {});
/** Gives how many there were. */
ENGINE_API int32 RunAutomationTests();

/**
 * A client's connection, with the engine's limits: an RPC is at most 64 KiB, 256 reliable bunches
 * may be unacknowledged, and unreliable RPCs are dropped beyond 100,000 bytes a second. It also
 * delays everything by 50 ms, and loses a tenth of the unreliable RPCs.
 */
class ENGINE_API FWire {
public:
    FWire(APlayerController& InOnServer, APlayerController& InOnClient);
    FWire(const FWire&) = delete;

    /** Replicates components, and delivers what is due. */
    void Tick();
    /** The server destroys the controller, and nothing more arrives. */
    void Cut();
    void Send(bool bToServer, bool bIsReliable, size_t Bytes, std::function<void()> Deliver);

    /** While set, nothing is delivered or acknowledged. */
    bool bIsStalled = false;
    size_t MostBunchesInFlight = 0, LargestCall = 0, ReliableBytes = 0, DroppedBySaturation = 0;

private:
    struct FCall {
        double Due;
        size_t Bunches;
        std::function<void()> Deliver;
    };
    struct FDirection {
        std::deque<FCall> Calls, Acknowledgements;
        size_t BunchesInFlight = 0;
        double QueuedBytes = 0;
    };

    void Replicate();

    APlayerController& OnServer;
    APlayerController& OnClient;
    FDirection Directions[2];
    std::vector<UActorComponent*> Replicated;
    std::minstd_rand Losses{7};
    bool bIsCut = false;
};

}  // namespace StandIn
