// Reads properties by reflection. It uses no metadata, which packaged games lack.
#include "Portable/text.hpp"
#include "SamestepContent.h"
#include "SamestepGathering.h"
#include "SamestepStrings.h"
#include "UObject/EnumProperty.h"
#include "UObject/UnrealType.h"

namespace {

class FSamestepPropertyReader {
public:
    explicit FSamestepPropertyReader(std::string InId) : Id(std::move(InId)) {}

    void ReadMember(const FProperty& Property, const void* Container, const std::string& Prefix) {
        if (Property.HasAnyPropertyFlags(CPF_EditorOnly | CPF_Transient | CPF_Deprecated)) return;
        const std::string Path = Prefix + SamestepStrings::ToUtf8(Property.GetAuthoredName());
        for (int32 Index = 0; Index < Property.ArrayDim; ++Index) {
            ReadValue(Property, Property.ContainerPtrToValuePtr<void>(Container, Index),
                      Property.ArrayDim == 1 ? Path : Element(Path, Index));
        }
    }

    ss::Result<SamestepGathering::FProperties> Finish() {
        if (Refusal.status != SS_OK) return Refusal;
        return std::move(Properties);
    }

private:
    using EKind = ss::unreal::Property::Kind;

    static std::string Element(const std::string& Path, int32 Index) {
        return Path + "[" + std::to_string(Index) + "]";
    }

    void ReadValue(const FProperty& Property, const void* Value, const std::string& Path) {
        if (const auto* Flag = CastField<FBoolProperty>(&Property)) {
            Add(Path, EKind::boolean, Flag->GetPropertyValue(Value) ? 1 : 0);
        } else if (const auto* Choice = CastField<FEnumProperty>(&Property)) {
            ReadNumber(*Choice->GetUnderlyingProperty(), Choice->GetEnum(), Value, Path);
        } else if (const auto* Number = CastField<FNumericProperty>(&Property)) {
            ReadNumber(*Number, Number->GetIntPropertyEnum(), Value, Path);
        } else if (const auto* Text = CastField<FStrProperty>(&Property)) {
            Add(Path, EKind::text, 0, SamestepStrings::ToUtf8(Text->GetPropertyValue(Value)));
        } else if (const auto* Name = CastField<FNameProperty>(&Property)) {
            // A name has the case in which this process first met it.
            const std::string Letters =
                SamestepStrings::ToUtf8(Name->GetPropertyValue(Value).ToString());
            Add(Path, EKind::text, 0, ss::unreal::lower_cased(Letters));
        } else if (const auto* Nested = CastField<FStructProperty>(&Property)) {
            ReadStruct(Nested->Struct, Value, Path);
        } else if (const auto* List = CastField<FArrayProperty>(&Property)) {
            FScriptArrayHelper Elements(List, Value);
            Add(Path, EKind::length, Elements.Num());
            for (int32 Index = 0; Index < Elements.Num(); ++Index) {
                ReadValue(*List->Inner, Elements.GetRawPtr(Index), Element(Path, Index));
            }
        } else if (const auto* Reference = CastField<FObjectPropertyBase>(&Property)) {
            ReadReference(*Reference, Value, Path);
        } else {
            Refuse(Path,
                   "its type cannot be in the fingerprint; use FFixedPoint, an integer, a bool, "
                   "an enum, FString, FName, or a struct or an array of those");
        }
    }

    void ReadNumber(const FNumericProperty& Number, const UEnum* Enum, const void* Value,
                    const std::string& Path) {
        if (Number.IsFloatingPoint()) {
            return Refuse(Path, "a float differs between machines; use FFixedPoint");
        }
        const int64 Whole = Number.GetSignedIntPropertyValue(Value);
        if (!Enum) return Add(Path, EKind::integer, Whole);
        Add(Path, EKind::variant, Whole,
            SamestepStrings::ToUtf8(Enum->GetAuthoredNameStringByValue(Whole)));
    }

    void ReadStruct(const UScriptStruct* Struct, const void* Value, const std::string& Path) {
        if (Struct == FFixedPoint::StaticStruct()) {
            return Add(Path, EKind::fixed, static_cast<const FFixedPoint*>(Value)->Raw);
        }
        for (TFieldIterator<FProperty> Member(Struct); Member; ++Member) {
            ReadMember(**Member, Value, Path + ".");
        }
    }

    // Any other asset, such as a mesh, is presentation, and stays out.
    void ReadReference(const FObjectPropertyBase& Reference, const void* Value,
                       const std::string& Path) {
        if (!Reference.PropertyClass->IsChildOf(USamestepRow::StaticClass())) return;
        const auto* Row = Cast<USamestepRow>(Reference.LoadObjectPropertyValue(Value));
        Add(Path, EKind::text, 0, Row ? SamestepStrings::ToUtf8(Row->RowName) : "");
    }

    void Add(const std::string& Path, EKind Kind, int64 Number, const std::string& Text = {}) {
        Properties.push_back({Path, Kind, Number, Text});
    }

    void Refuse(const std::string& Path, const char* Cause) {
        if (Refusal.status == SS_OK) Refusal = {SS_INVALID_CONFIG, Id + "." + Path + ": " + Cause};
    }

    std::string Id;
    SamestepGathering::FProperties Properties;
    ss::Error Refusal;
};

}  // namespace

ss::Result<SamestepGathering::FProperties> SamestepGathering::ReadSettings(
    const std::string& Id, const UObject& Settings) {
    FSamestepPropertyReader Reader(Id);
    for (TFieldIterator<FProperty> Member(Settings.GetClass()); Member; ++Member) {
        if (Member->HasAnyPropertyFlags(CPF_Config)) Reader.ReadMember(**Member, &Settings, "");
    }
    return Reader.Finish();
}

ss::Result<SamestepGathering::FProperties> SamestepGathering::ReadRow(const std::string& Id,
                                                                      const USamestepRow& Row) {
    FSamestepPropertyReader Reader(Id);
    for (TFieldIterator<FProperty> Member(Row.GetClass()); Member; ++Member) {
        const bool bIsOfEveryRow = USamestepRow::StaticClass()->IsChildOf(Member->GetOwnerClass());
        if (!bIsOfEveryRow) Reader.ReadMember(**Member, &Row, "");
    }
    return Reader.Finish();
}
