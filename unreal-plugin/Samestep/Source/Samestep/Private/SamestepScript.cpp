#include "SamestepScript.h"

#include <cstring>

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
    if (Bytes.Num() < 4 || std::memcmp(Bytes.GetData(), "\0asm", 4) != 0) {
        UE_LOG(LogSamestep, Error,
               TEXT("%s is not WebAssembly. Compile it with `samestep script build`."), *Path);
        return;
    }
    Modify();
    if (ScriptName.IsEmpty()) ScriptName = FPaths::GetBaseFilename(Path);
    Module = MoveTemp(Bytes);
    UE_LOG(LogSamestep, Display, TEXT("Imported %d bytes"), Module.Num());
}
