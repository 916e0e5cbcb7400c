#include "HAL/FileManager.h"
#include "Misc/Paths.h"
#include "Modules/ModuleManager.h"
#include "SamestepStrings.h"

DEFINE_LOG_CATEGORY(LogSamestep);

FString SamestepStrings::SavedPath(const FString& Name) {
    if (!FPaths::IsRelative(Name)) return Name;
    return IFileManager::Get().ConvertToAbsolutePathForExternalAppForWrite(
        *(FPaths::ProjectSavedDir() / TEXT("Samestep") / Name));
}

FString SamestepStrings::WritablePath(const FString& Name) {
    FString Path = SavedPath(Name);
    IFileManager::Get().MakeDirectory(*FPaths::GetPath(Path), true);
    return Path;
}

IMPLEMENT_MODULE(FDefaultModuleImpl, Samestep)
