#include "SamestepRecord.h"

#include "Portable/text.hpp"
#include "SamestepStrings.h"

namespace {

template <class FValue, class FParse>
FValue ReadField(const FSamestepRecord& Record, const FString& Field, const char* Kind,
                 FParse Parse) {
    FValue Value{};
    const bool bIsKnown = Record.Fields.Contains(Field);
    if (bIsKnown && Parse(Record.Fields.FindRef(Field), Value)) return Value;
    std::vector<std::string> Names;
    for (const TPair<FString, FString>& Known : Record.Fields)
        Names.push_back(SamestepStrings::ToUtf8(Known.Key));
    const std::string Name = SamestepStrings::ToUtf8(Field);
    const std::string Cause =
        bIsKnown ? "`" + Name + "` is not " + Kind
                 : "there is no field `" + Name + "`" + ss::unreal::suggestion(Name, Names);
    UE_LOG(LogSamestep, Error, TEXT("%s: %s"), *Record.Type, *SamestepStrings::FromUtf8(Cause));
    return FValue{};
}

}  // namespace

FSamestepRecord USamestepRecordLibrary::WithText(FSamestepRecord Record, const FString& Field,
                                                 const FString& Value) {
    Record.Fields.Add(Field, Value);
    return Record;
}

FSamestepRecord USamestepRecordLibrary::WithInteger(FSamestepRecord Record, const FString& Field,
                                                    int64 Value) {
    return WithText(MoveTemp(Record), Field, SamestepStrings::FromUtf8(std::to_string(Value)));
}

FSamestepRecord USamestepRecordLibrary::WithFixed(FSamestepRecord Record, const FString& Field,
                                                  FFixedPoint Value) {
    return WithText(MoveTemp(Record), Field, Value.ToString());
}

FSamestepRecord USamestepRecordLibrary::WithEntity(FSamestepRecord Record, const FString& Field,
                                                   FSamestepEntity Value) {
    return WithText(MoveTemp(Record), Field, Value.ToString());
}

FSamestepRecord USamestepRecordLibrary::WithMapPoint(FSamestepRecord Record, const FString& Field,
                                                     FFixedVector Value) {
    return WithFixed(WithFixed(MoveTemp(Record), Field + TEXT(".x"), Value.X), Field + TEXT(".y"),
                     Value.Y);
}

FSamestepRecord USamestepRecordLibrary::WithVector(FSamestepRecord Record, const FString& Field,
                                                   FFixedVector Value) {
    return WithFixed(WithMapPoint(MoveTemp(Record), Field, Value), Field + TEXT(".z"), Value.Z);
}

bool USamestepRecordLibrary::HasField(const FSamestepRecord& Record, const FString& Field) {
    return Record.Fields.Contains(Field) || Record.Fields.Contains(Field + TEXT(".x"));
}

FString USamestepRecordLibrary::GetTextField(const FSamestepRecord& Record, const FString& Field) {
    return ReadField<FString>(Record, Field, "text", [](const FString& Text, FString& Value) {
        Value = Text;
        return true;
    });
}

bool USamestepRecordLibrary::GetBoolField(const FSamestepRecord& Record, const FString& Field) {
    return ReadField<bool>(Record, Field, "a bool", [](const FString& Text, bool& bValue) {
        bValue = Text == TEXT("true");
        return bValue || Text == TEXT("false");
    });
}

int64 USamestepRecordLibrary::GetIntegerField(const FSamestepRecord& Record, const FString& Field) {
    return ReadField<int64>(Record, Field, "an integer", [](const FString& Text, int64& Value) {
        const auto Whole = ss::unreal::parse_integer<int64>(SamestepStrings::ToUtf8(Text));
        Value = Whole.value_or(0);
        return Whole.has_value();
    });
}

FFixedPoint USamestepRecordLibrary::GetFixedField(const FSamestepRecord& Record,
                                                  const FString& Field) {
    return ReadField<FFixedPoint>(
        Record, Field, "a number",
        [](const FString& Text, FFixedPoint& Value) { return Value.InitFromString(Text); });
}

FSamestepEntity USamestepRecordLibrary::GetEntityField(const FSamestepRecord& Record,
                                                       const FString& Field) {
    return ReadField<FSamestepEntity>(
        Record, Field, "an entity",
        [](const FString& Text, FSamestepEntity& Value) { return Value.InitFromString(Text); });
}

FFixedVector USamestepRecordLibrary::GetVectorField(const FSamestepRecord& Record,
                                                    const FString& Field) {
    const FString Height = Field + TEXT(".z");
    return ss::Vector{GetFixedField(Record, Field + TEXT(".x")).Get(),
                      GetFixedField(Record, Field + TEXT(".y")).Get(),
                      HasField(Record, Height) ? GetFixedField(Record, Height).Get() : ss::Fixed()};
}
