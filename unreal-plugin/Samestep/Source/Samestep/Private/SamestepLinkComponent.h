#pragma once

#include "CoreMinimal.h"
#include "Components/ActorComponent.h"
#include "Portable/rpc_links.hpp"
#include "SamestepLinkComponent.generated.h"

/**
 * One connection between a guest and the host, over RPCs. The host adds it to each remote player's
 * controller. Received counts the reliable packets that have arrived, which paces the other end.
 */
UCLASS()
class USamestepLinkComponent : public UActorComponent {
    GENERATED_BODY()

public:
    USamestepLinkComponent();

    void Send(const ss::unreal::Parcel& Parcel);

    /** Asks the host for a new link in place of this one. */
    UFUNCTION(Server, Reliable)
    void ServerRenew();

    ss::Link Link = ss::host_link;
    /** On a guest: whether a match has used it, and whether a new one has been asked for. */
    bool bIsUsed = false;
    bool bIsRenewing = false;

private:
    UFUNCTION(Server, Reliable)
    void ServerReliable(uint32 Received, const TArray<uint8>& Bytes);

    UFUNCTION(Server, Unreliable)
    void ServerUnreliable(uint32 Received, const TArray<uint8>& Bytes);

    UFUNCTION(Client, Reliable)
    void ClientReliable(uint32 Received, const TArray<uint8>& Bytes);

    UFUNCTION(Client, Unreliable)
    void ClientUnreliable(uint32 Received, const TArray<uint8>& Bytes);

    void Deliver(ss::Channel Channel, uint32 Received, const TArray<uint8>& Bytes);
};
