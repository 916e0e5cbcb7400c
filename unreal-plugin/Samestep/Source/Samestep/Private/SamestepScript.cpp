#include "SamestepScript.h"

#include "Misc/FileHelper.h"
#include "Misc/Paths.h"
#include "SamestepStrings.h"

void USamestepScript::Import() {
    const FString Path = FPaths::IsRelative(File) ? FPaths::ProjectDir() / File : File;
    TArray<uint8> Bytes;
    if (!FFileHelper::LoadFileToArray(Bytes, *Path)) {
        UE_LOG(LogSamestep, Error, TEXT("Cannot read %s"), *Path);
        return;
    }
    Modify();
    Module = MoveTemp(Bytes);
    UE_LOG(LogSamestep, Display, TEXT("Imported %d bytes"), Module.Num());
}
