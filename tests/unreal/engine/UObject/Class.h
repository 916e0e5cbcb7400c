#pragma once

#include "UObject/ObjectMacros.h"

template <class T>
struct TStructOpsTypeTraitsBase2 {
    enum {
        WithExportTextItem = false,
        WithImportTextItem = false,
        WithIdenticalViaEquality = false
    };
};
template <class T>
struct TStructOpsTypeTraits : TStructOpsTypeTraitsBase2<T> {};

class ENGINE_API UStruct {
public:
    bool IsChildOf(const UStruct* Base) const {
        return this == Base || (StandInSuper && StandInSuper->IsChildOf(Base));
    }

    const UStruct* StandInSuper = nullptr;
    std::vector<std::shared_ptr<FProperty>> StandInProperties;
};

class ENGINE_API UClass : public UStruct {
public:
    UObject* GetDefaultObject() const;

    UObject* (*StandInConstruct)() = nullptr;
    mutable UObject* StandInDefault = nullptr;
};

/** Only for structs with text of their own. */
class UScriptStruct : public UStruct {
public:
    void ExportText(FString& Text, const void* Value, const void*, UObject*, int32,
                    UObject*) const {
        StandInExport(Text, Value);
    }
    const TCHAR* ImportText(const TCHAR* Buffer, void* Value, UObject*, int32, FOutputDevice*,
                            const FString&) const {
        return StandInImport(Buffer, Value) ? Buffer : nullptr;
    }

    bool (*StandInExport)(FString&, const void*) = nullptr;
    bool (*StandInImport)(const TCHAR*&, void*) = nullptr;
};

class UEnum {
public:
    FString GetAuthoredNameStringByValue(int64 Value) const { return StandInNames.FindRef(Value); }

    TMap<int64, FString> StandInNames;
};
