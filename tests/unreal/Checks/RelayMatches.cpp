// Worlds without a connection of Unreal's play through a relay, and choose factions there.
#include <chrono>

#include "SamestepGame.h"
#include "Stage.h"

struct FCheckFaction {
    std::int32_t Banner = 7;
    std::int32_t Gold = 50;
};
SAMESTEP_SEAT(FCheckFaction, "check.faction", Banner, Gold);

void CheckRelayMatches(const FString& Address, const FString& Certificate) {
    SAMESTEP_REGISTER_MODULE(TEXT("factions"),
                             [](ss::Builder& Game) { Game.seat<FCheckFaction>(); });
    const auto Faction = [](int32 Banner) {
        return USamestepRecordLibrary::WithInteger({TEXT("check.faction"), {}}, TEXT("Banner"),
                                                   Banner);
    };
    FStage Stage;
    // The relay follows the real clock.
    const auto PlayUntil = [&Stage](const auto& Holds) {
        for (int32 Frames = 0; !Holds(); ++Frames) {
            EXPECT(Frames < 6000);
            std::this_thread::sleep_for(std::chrono::duration<double>(StandIn::FrameSeconds));
            Stage.Play(StandIn::FrameSeconds);
        }
    };
    const FMachine &Host = Stage.Add(NM_Standalone), &Guest = Stage.Add(NM_Standalone);
    FSamestepMatchOptions Options = TwoArmies(2);
    Options.Players = 3;
    Options.Factions = {Faction(1), Faction(1), Faction(3)};
    Options.Relay = {Address, TEXT("final"), Certificate, {}};
    EXPECT(Host->HostMatch(Options));
    PlayUntil([&] { return Host->GetLocalPlayer() == 1; });
    EXPECT(Host->ChooseFaction(Faction(4)) && !Host->ChooseFaction({TEXT("rts.order"), {}}));

    FSamestepJoinOptions Joining;
    Joining.Relay = Options.Relay;
    Joining.Faction = Faction(2);
    Joining.Team = 5;
    EXPECT(Guest->JoinMatch(Joining));
    FSamestepRecord Chosen;
    int32 Team = 0;
    Host->OnSeatsChanged.StandInListen(
        [&](const TArray<int32>&) { Host->ReadSeat(2, Chosen, Team); });
    PlayUntil([&] { return Team == 5; });
    EXPECT(USamestepRecordLibrary::GetIntegerField(Chosen, TEXT("Banner")) == 2);
    PlayUntil([&] { return Guest->GetLocalPlayer() == 2; });
    EXPECT(Guest->ChooseFaction({}, 6));
    PlayUntil([&] { return Team == 6; });
    EXPECT(Host->StartNow());
    PlayUntil([&] { return Guest->GetClient()->status().agreed_tick > 10; });
    const ss::View View = *Guest->GetView();
    EXPECT(View.seat<FCheckFaction>(1).Banner == 4 && View.seat<FCheckFaction>(1).Gold == 50);
    EXPECT(View.seat<FCheckFaction>(2).Banner == 2 && View.team(2) == 6 &&
           View.seat<FCheckFaction>(3).Banner == 3);
    EXPECT(Guest->ReadSeat(3, Chosen, Team) &&
           USamestepRecordLibrary::GetIntegerField(Chosen, TEXT("Banner")) == 3);
    FSamestepGame::Unregister(TEXT("factions"));
}
