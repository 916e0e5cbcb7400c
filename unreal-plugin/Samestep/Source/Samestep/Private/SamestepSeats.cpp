// The subsystem's calls about a seat: its faction, its team and its bot.
#include <cstring>

#include "SamestepGathering.h"
#include "SamestepSession.h"
#include "SamestepStrings.h"
#include "SamestepSubsystem.h"

namespace {

// Without a network, a session would meet an unknown bot only on the next tick, and end the match.
ss::Result<> RequireBot(const ss::Definition& Game, const std::string& Bot) {
    ss::Result<ss::Client> Trial = ss::Client::create(0, Game, ss_client_options_default());
    return Trial ? Trial->set_bot(1, Bot.c_str()) : ss::Result<>(Trial.error());
}

}  // namespace

bool USamestepSubsystem::ChooseFaction(const FSamestepRecord& Faction, int32 Team) {
    if (!GetClient())
        return Report({SS_REFUSED, "without a network, give Factions in the match's options"});
    const ss::Player Player = Session->Match->player();
    const auto Side = static_cast<uint8>(FMath::Clamp(Team, 0, 255));
    FSamestepRecord Wanted = Faction;
    if (int32 Before = 0; Wanted.Type.IsEmpty()) ReadSeat(Player, Wanted, Before);
    if (Wanted.Type.IsEmpty()) return Report(GetClient()->choose(Player, Side).error());

    const ss::Result<ss::unreal::Value> Chosen =
        SamestepGathering::Encode(Session->Catalogue, Wanted);
    if (!Chosen) return Report(Chosen.error());
    const ss_status Status = ss_client_choose_typed(GetClient()->handle(), Player, Side,
                                                    Chosen->type.to_c(), Chosen->words.data());
    return Report(ss::detail::result_of(Status).error());
}

bool USamestepSubsystem::ReadSeat(int32 Player, FSamestepRecord& Faction, int32& Team) const {
    Faction = FSamestepRecord();
    Team = 0;
    if (!Session) return false;
    const auto Number = static_cast<ss::Player>(FMath::Clamp(Player, 0, 255));
    const ss::TypeInfo* Type = Session->Catalogue.seat_type();
    // Every value is copied here, where it is aligned.
    std::vector<std::uint64_t> Words(Type ? Type->size() / 8 + 1 : 0);
    if (ss_seat Seat{}; GetClient() && !GetFrame()) {
        if (ss_client_seat(GetClient()->handle(), Number, &Seat) != SS_OK) return false;
        Team = Seat.team;
        if (!Type) return true;
        std::memcpy(Words.data(),
                    Seat.data.count == Type->size() ? Seat.data.data : Type->initial(),
                    Type->size());
    } else {
        const ss::View View = Session->Match->view();
        if (Number == ss::nobody || Number > View.player_count()) return false;
        Team = View.team(Number);
        if (!Type) return true;
        if (!Found(ss_view_seat(View.to_c(), Number, Type->to_c(), Words.data()))) return false;
    }
    Faction = FSamestepSession::ToRecord(*Type, Words.data());
    return true;
}

bool USamestepSubsystem::SetBot(int32 Player, const FString& Bot) {
    if (!RequireMatch()) return false;
    const auto Number = static_cast<ss::Player>(FMath::Clamp(Player, 0, 255));
    const std::string Name = SamestepStrings::ToUtf8(Bot);
    if (!Name.empty() && !Report(RequireBot(Session->Definition, Name).error())) return false;
    ss_seat Seat{};
    if (GetClient() && !Name.empty() &&
        ss_client_seat(GetClient()->handle(), Number, &Seat) == SS_OK && !Seat.is_own) {
        if (Seat.is_taken || !GetFrame())
            return Report({SS_REFUSED, "a bot can take only a vacant seat of a running match"});
        if (!Report(GetClient()->take_over(Number).error())) return false;
    }
    return Report(Session->Match->set_bot(Number, Name).error());
}
