// Between the engine's strings and the library's, which are UTF-8.
#pragma once

#include "CoreMinimal.h"
#include "SamestepLibrary.h"

DECLARE_LOG_CATEGORY_EXTERN(LogSamestep, Log, All);

namespace SamestepStrings {

inline std::string ToUtf8(const FString& Text) { return TCHAR_TO_UTF8(*Text); }
inline FString FromUtf8(const std::string& Text) { return FString(UTF8_TO_TCHAR(Text.c_str())); }

/** Where a file of this name lies: in Saved/Samestep, unless the name is a full path. */
FString SavedPath(const FString& Name);
/** The same, with its folder made. */
FString WritablePath(const FString& Name);

}  // namespace SamestepStrings
