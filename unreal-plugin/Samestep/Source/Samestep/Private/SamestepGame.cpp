#include "SamestepGame.h"

#include <map>

#include "SamestepContent.h"
#include "SamestepGathering.h"
#include "SamestepSettings.h"
#include "SamestepStrings.h"

namespace {

// Sorted by ID, so that the order in which modules load never shows. Equal IDs are both kept, for
// the freeze to refuse.
struct FSamestepRegistry {
    std::multimap<std::string, ss::unreal::GameModule> Modules;
    std::multimap<std::string, const UClass*> Settings;

    static FSamestepRegistry& Get() {
        static FSamestepRegistry Registry;
        return Registry;
    }
};

ss::Result<> GatherSettings(const USamestepSettings& Project, ss::unreal::Game& Game) {
    std::multimap<std::string, const UClass*> Classes = FSamestepRegistry::Get().Settings;
    for (const FSamestepSettingsClass& Listed : Project.SettingsClasses) {
        const UClass* Class = Listed.Class.LoadSynchronous();
        if (!Class)
            return SamestepGathering::CannotLoad("the settings class", Listed.Class.ToString());
        Classes.emplace(SamestepStrings::ToUtf8(Listed.Id), Class);
    }
    for (const auto& [Id, Class] : Classes) {
        const auto Properties = SamestepGathering::ReadSettings(Id, *Class->GetDefaultObject());
        if (!Properties) return Properties.error();
        Game.settings.push_back({Id, *Properties});
    }
    return std::monostate{};
}

ss::Result<> GatherContent(const USamestepSettings& Project, ss::unreal::Game& Game) {
    for (const TSoftObjectPtr<USamestepRow>& Asset : Project.Content) {
        const USamestepRow* Row = Asset.LoadSynchronous();
        if (!Row) return SamestepGathering::CannotLoad("the content", Asset.ToString());
        const ss::unreal::Table Table = Row->GetTable();
        const std::string Name = SamestepStrings::ToUtf8(Row->RowName);
        if (Name.empty() || !Table.add_row) {
            const char* Lack = Name.empty() ? " has no Row Name" : " does not override GetTable";
            return ss::Error{SS_INVALID_CONFIG, SamestepStrings::ToUtf8(Asset.ToString()) + Lack};
        }
        const auto Properties = SamestepGathering::ReadRow(Table.id + "." + Name, *Row);
        if (!Properties) return Properties.error();
        Game.rows.push_back({Table, Name, *Properties});
    }
    return std::monostate{};
}

}  // namespace

void FSamestepGame::RegisterModule(const FString& Id, const FString& SourceDigest,
                                   TFunction<void(ss::Builder&)> Define) {
    const std::string Key = SamestepStrings::ToUtf8(Id);
    FSamestepRegistry::Get().Modules.emplace(
        Key, ss::unreal::GameModule{Key, SamestepStrings::ToUtf8(SourceDigest), MoveTemp(Define)});
}

void FSamestepGame::RegisterSettings(const FString& Id, const UClass* Class) {
    if (Class) FSamestepRegistry::Get().Settings.emplace(SamestepStrings::ToUtf8(Id), Class);
}

void FSamestepGame::Unregister(const FString& Id) {
    FSamestepRegistry::Get().Modules.erase(SamestepStrings::ToUtf8(Id));
    FSamestepRegistry::Get().Settings.erase(SamestepStrings::ToUtf8(Id));
}

ss::Result<ss::Definition> FSamestepGame::Freeze() {
    const ss::Result<ss::unreal::Game> Game = SamestepGathering::GatherGame();
    if (!Game) return Game.error();
    return Game->freeze();
}

ss::Result<ss::unreal::Game> SamestepGathering::GatherGame() {
    const USamestepSettings& Project = *GetDefault<USamestepSettings>();
    ss::unreal::Game Game;
    Game.tick_rate = Project.TickRate;
    for (const auto& Entry : FSamestepRegistry::Get().Modules) Game.modules.push_back(Entry.second);
    if (const ss::Result<> Read = GatherSettings(Project, Game); !Read) return Read.error();
    if (const ss::Result<> Read = GatherContent(Project, Game); !Read) return Read.error();
    return Game;
}
