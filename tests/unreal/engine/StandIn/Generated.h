// What the header tool's output calls: reflection made from C++ types, and remote calls.
#pragma once

#include "Components/ActorComponent.h"
#include "UObject/EnumProperty.h"
#include "UObject/SoftObjectPtr.h"

namespace StandIn {

ENGINE_API void CallRemote(UActorComponent& Caller, bool bToServer, bool bIsReliable, size_t Bytes,
                           std::function<void(UActorComponent&)> Call);

inline size_t WireSize(uint32) { return 4; }
inline size_t WireSize(const TArray<uint8>& Bytes) { return 2 + static_cast<size_t>(Bytes.Num()); }

template <class T>
int64 ReadWhole(const void* Value) {
    return static_cast<int64>(*static_cast<const T*>(Value));
}

template <class T>
std::shared_ptr<FProperty> PropertyOf(const T*) {
    if constexpr (std::is_same_v<T, bool>) {
        return std::make_shared<FBoolProperty>();
    } else if constexpr (std::is_same_v<T, FString>) {
        return std::make_shared<FStrProperty>();
    } else if constexpr (std::is_same_v<T, FName>) {
        return std::make_shared<FNameProperty>();
    } else if constexpr (std::is_arithmetic_v<T>) {
        const auto Number = std::make_shared<FNumericProperty>();
        if (std::is_integral_v<T>) Number->StandInRead = ReadWhole<T>;
        return Number;
    } else if constexpr (std::is_enum_v<T>) {
        const auto Choice = std::make_shared<FEnumProperty>();
        Choice->StandInNumber.StandInRead = ReadWhole<T>;
        TReflected<T>::Fill(Choice->StandInEnum);
        return Choice;
    } else if constexpr (requires { T::StaticStruct(); }) {
        const auto Nested = std::make_shared<FStructProperty>();
        Nested->Struct = T::StaticStruct();
        return Nested;
    } else {
        return std::make_shared<FProperty>();
    }
}

template <class T>
std::shared_ptr<FProperty> ReferenceTo() {
    const auto Reference = std::make_shared<FObjectPropertyBase>();
    Reference->PropertyClass = T::StaticClass();
    return Reference;
}

template <class T>
std::shared_ptr<FProperty> PropertyOf(const TObjectPtr<T>*) {
    return ReferenceTo<T>();
}

template <class T>
std::shared_ptr<FProperty> PropertyOf(const TSoftObjectPtr<T>*) {
    return ReferenceTo<T>();
}

template <class T>
std::shared_ptr<FProperty> PropertyOf(const TArray<T>*) {
    const auto List = std::make_shared<FArrayProperty>();
    List->StandInInner = PropertyOf(static_cast<const T*>(nullptr));
    List->Inner = List->StandInInner.get();
    List->Inner->StandInSize = sizeof(T);
    List->StandInElements = [](const void* Value) {
        const auto& Array = *static_cast<const TArray<T>*>(Value);
        return TArrayView<const uint8>(reinterpret_cast<const uint8*>(Array.GetData()),
                                       Array.Num());
    };
    return List;
}

template <class FMember>
void AddProperty(UStruct& Struct, UClass* Owner, const char* Name, size_t Offset, uint64 Flags) {
    using T = std::remove_extent_t<FMember>;
    const std::shared_ptr<FProperty> Property = PropertyOf(static_cast<const T*>(nullptr));
    Property->ArrayDim = std::is_array_v<FMember> ? int32{std::extent_v<FMember>} : 1;
    Property->StandInName = Name;
    Property->StandInFlags = Flags;
    Property->StandInOffset = Offset;
    Property->StandInSize = sizeof(T);
    Property->StandInOwner = Owner;
    Struct.StandInProperties.push_back(Property);
}

template <class T>
void AddOperations(UClass& Class) {
    Class.StandInSuper = T::Super::StaticClass();
    Class.StandInConstruct = []() -> UObject* { return new T; };
}

template <class T>
void AddOperations(UScriptStruct& Struct) {
    if constexpr (TStructOpsTypeTraits<T>::WithIdenticalViaEquality != 0) {
        static_assert(std::is_same_v<decltype(T() == T()), bool>);
    }
    if constexpr (TStructOpsTypeTraits<T>::WithExportTextItem != 0) {
        Struct.StandInExport = [](FString& Text, const void* Value) {
            return static_cast<const T*>(Value)->ExportTextItem(Text, T(), nullptr, 0, nullptr);
        };
    }
    if constexpr (TStructOpsTypeTraits<T>::WithImportTextItem != 0) {
        Struct.StandInImport = [](const TCHAR*& Buffer, void* Value) {
            return static_cast<T*>(Value)->ImportTextItem(Buffer, 0, nullptr, nullptr);
        };
    }
}

}  // namespace StandIn
