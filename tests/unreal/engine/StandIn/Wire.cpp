#include "HAL/PlatformTime.h"
#include "StandIn/Generated.h"
#include "StandIn/Harness.h"

namespace StandIn {
namespace {

constexpr double LatencySeconds = 0.05;
constexpr double BytesInAFrame = 100000 * FrameSeconds;
constexpr size_t BunchBytes = 980, HeaderBytes = 40, MostCallBytes = 65536, ReliableBuffer = 256;

}  // namespace

FWire::FWire(APlayerController& InOnServer, APlayerController& InOnClient)
    : OnServer(InOnServer), OnClient(InOnClient) {
    OnServer.StandInWire = OnClient.StandInWire = this;
}

void FWire::Send(bool bToServer, bool bIsReliable, size_t Bytes, std::function<void()> Deliver) {
    FDirection& Way = Directions[bToServer ? 1 : 0];
    if (bIsCut) return;
    EXPECT(Bytes <= MostCallBytes);
    LargestCall = FMath::Max(LargestCall, Bytes);
    if (!bIsReliable && Way.QueuedBytes > 0) {
        ++DroppedBySaturation;
        return;
    }
    Way.QueuedBytes += static_cast<double>(Bytes + HeaderBytes);
    if (!bIsReliable && Losses() % 10 == 0) return;

    const size_t Bunches = bIsReliable ? Bytes / BunchBytes + 1 : 0;
    if (bIsReliable) ReliableBytes += Bytes;
    Way.BunchesInFlight += Bunches;
    EXPECT(Way.BunchesInFlight < ReliableBuffer);
    MostBunchesInFlight = FMath::Max(MostBunchesInFlight, Way.BunchesInFlight);
    Way.Calls.push_back({FPlatformTime::Seconds() + LatencySeconds, Bunches, std::move(Deliver)});
}

void FWire::Replicate() {
    // As in the engine, a component that is gone reaches the client before its successor.
    std::erase_if(Replicated, [this](UActorComponent* Original) {
        if (!Original->bStandInIsDestroyed) return false;
        Send(false, true, 0, [Original] { Original->StandInTwin->DestroyComponent(); });
        return true;
    });
    for (UActorComponent* Original : OnServer.StandInComponents) {
        if (!Original->bStandInReplicates ||
            std::count(Replicated.begin(), Replicated.end(), Original))
            continue;
        Replicated.push_back(Original);
        Send(false, true, 0, [this, Original] {
            Original->StandInTwin =
                Cast<UActorComponent>(Construct(Original->GetClass(), &OnClient));
            Original->StandInTwin->StandInTwin = Original;
            Original->StandInTwin->RegisterComponent();
        });
    }
}

void FWire::Tick() {
    Replicate();
    const double Now = FPlatformTime::Seconds();
    for (FDirection& Way : Directions) {
        Way.QueuedBytes = FMath::Max(Way.QueuedBytes - BytesInAFrame, -2 * BytesInAFrame);
        if (bIsStalled || bIsCut) continue;
        for (; !Way.Calls.empty() && Way.Calls.front().Due <= Now; Way.Calls.pop_front()) {
            Way.Calls.front().Deliver();
            Way.Acknowledgements.push_back({Now + LatencySeconds, Way.Calls.front().Bunches, {}});
        }
        for (auto& Due = Way.Acknowledgements; !Due.empty() && Due.front().Due <= Now;
             Due.pop_front()) {
            Way.BunchesInFlight -= Due.front().Bunches;
        }
    }
}

void FWire::Cut() {
    bIsCut = true;
    OnServer.Destroy();
    std::erase(OnServer.GetWorld()->StandInControllers, &OnServer);
}

void CallRemote(UActorComponent& Caller, bool bToServer, bool bIsReliable, size_t Bytes,
                std::function<void(UActorComponent&)> Call) {
    // The engine would run it locally, or drop it with a warning.
    EXPECT(bToServer == (Caller.GetNetMode() == NM_Client));
    EXPECT(Caller.bStandInReplicates && !Caller.bStandInIsDestroyed &&
           Caller.GetOwner()->StandInWire);
    Caller.GetOwner()->StandInWire->Send(
        bToServer, bIsReliable, Bytes, [&Caller, Run = std::move(Call)] {
            if (Caller.StandInTwin && !Caller.StandInTwin->bStandInIsDestroyed)
                Run(*Caller.StandInTwin);
        });
}

}  // namespace StandIn
