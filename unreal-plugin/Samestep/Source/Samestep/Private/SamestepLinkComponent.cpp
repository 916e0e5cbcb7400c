#include "SamestepLinkComponent.h"

#include "Engine/World.h"
#include "GameFramework/PlayerController.h"
#include "SamestepSession.h"
#include "SamestepSubsystem.h"

namespace {

// Controllers are polled, since seamless travel and late hosting bring no login.
void OfferLinksToGuests(FSamestepSession& Session, UWorld& World) {
    for (FConstPlayerControllerIterator Next = World.GetPlayerControllerIterator(); Next; ++Next) {
        APlayerController* Guest = Next->Get();
        if (!Guest || Guest->IsLocalController() ||
            Guest->FindComponentByClass<USamestepLinkComponent>())
            continue;
        USamestepLinkComponent* Component = NewObject<USamestepLinkComponent>(Guest);
        Component->Link = ++Session.LastLink;
        Component->RegisterComponent();
        Session.Links[Component->Link] = Component;
    }
}

void TakeLinkToHost(FSamestepSession& Session, UWorld& World) {
    const APlayerController* Own = World.GetFirstPlayerController();
    USamestepLinkComponent* Component =
        Own ? Own->FindComponentByClass<USamestepLinkComponent>() : nullptr;
    if (!Component || Component->bIsRenewing) return;
    if (Component->bIsUsed) {
        Component->bIsRenewing = true;
        Component->ServerRenew();
        return;
    }
    Component->bIsUsed = true;
    Session.Links[ss::host_link] = Component;
    Session.Match->connect(FSamestepSession::Now());
}

}  // namespace

USamestepLinkComponent::USamestepLinkComponent() { SetIsReplicatedByDefault(true); }

void USamestepLinkComponent::Send(const ss::unreal::Parcel& Parcel) {
    const TArray<uint8> Bytes(Parcel.bytes.data(), static_cast<int32>(Parcel.bytes.size()));
    const bool bIsReliable = Parcel.channel == ss::Channel::reliable;
    if (GetNetMode() == NM_Client) {
        bIsReliable ? ServerReliable(Parcel.received, Bytes)
                    : ServerUnreliable(Parcel.received, Bytes);
    } else {
        bIsReliable ? ClientReliable(Parcel.received, Bytes)
                    : ClientUnreliable(Parcel.received, Bytes);
    }
}

void USamestepLinkComponent::ServerRenew_Implementation() { DestroyComponent(); }

void USamestepLinkComponent::ServerReliable_Implementation(uint32 Received,
                                                           const TArray<uint8>& Bytes) {
    Deliver(ss::Channel::reliable, Received, Bytes);
}

void USamestepLinkComponent::ServerUnreliable_Implementation(uint32 Received,
                                                             const TArray<uint8>& Bytes) {
    Deliver(ss::Channel::unreliable, Received, Bytes);
}

void USamestepLinkComponent::ClientReliable_Implementation(uint32 Received,
                                                           const TArray<uint8>& Bytes) {
    Deliver(ss::Channel::reliable, Received, Bytes);
}

void USamestepLinkComponent::ClientUnreliable_Implementation(uint32 Received,
                                                             const TArray<uint8>& Bytes) {
    Deliver(ss::Channel::unreliable, Received, Bytes);
}

void USamestepLinkComponent::Deliver(ss::Channel Channel, uint32 Received,
                                     const TArray<uint8>& Bytes) {
    const USamestepSubsystem* Subsystem = UWorld::GetSubsystem<USamestepSubsystem>(GetWorld());
    FSamestepSession* Session = Subsystem ? Subsystem->Session.Get() : nullptr;
    if (!Session) return;
    // What is still on its way for an earlier match must not reach this one.
    const auto Known = Session->Links.find(Link);
    if (Known == Session->Links.end() || Known->second.Get() != this) return;
    Session->Network->receive(
        *Session->Match, FSamestepSession::Now(),
        {Link, Channel, Received, {Bytes.GetData(), Bytes.GetData() + Bytes.Num()}});
}

void FSamestepSession::UpdateLinks(UWorld& World) {
    if (!Network) return;
    const bool bHadLink = !Links.empty();
    for (auto Entry = Links.begin(); Entry != Links.end();) {
        const bool bIsLost = !Entry->second.IsValid();
        if (bIsLost) Network->lose(*Match, Entry->first);
        if (bIsLost && Entry->first == ss::host_link && !bIsOver) bHasLostHost = true;
        Entry = bIsLost ? Links.erase(Entry) : std::next(Entry);
    }
    if (Match->is_hosting()) {
        OfferLinksToGuests(*this, World);
    } else if (!bHadLink && !bIsOver) {
        TakeLinkToHost(*this, World);
    }
}

void FSamestepSession::SendParcels() {
    if (!Network) return;
    for (const ss::unreal::Parcel& Parcel : Network->take_parcels(*Match, Now())) {
        if (USamestepLinkComponent* Component = Links[Parcel.link].Get()) Component->Send(Parcel);
    }
}

void FSamestepSession::CloseLinks() {
    if (!Network) return;
    Match->leave();
    SendParcels();
    for (const auto& Entry : Links) {
        if (Match->is_hosting() && Entry.second.IsValid()) Entry.second->DestroyComponent();
    }
    Links.clear();
}

bool FSamestepSession::IsInterrupted() const { return bHasLostHost && Network && Match->frame(); }

ss::Result<> FSamestepSession::Resume(bool bAsHost) {
    CloseLinks();
    Network->lose(*Match, ss::host_link);
    // This takes the news of the old link's end, which must not close the match again. It runs no
    // tick, since nobody would be told of that frame.
    Match->stop_at(Match->view().tick());
    Match->advance(Now());
    Match->stop_at(UINT32_MAX);
    bIsOver = bHasLostHost = false;
    return bAsHost ? Match->become_host(Now()) : ss::Result<>(std::monostate{});
}
