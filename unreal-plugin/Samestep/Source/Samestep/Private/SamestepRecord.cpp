#include "SamestepRecord.h"

#include "Portable/text.hpp"
#include "SamestepStrings.h"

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

FString USamestepRecordLibrary::GetTextField(const FSamestepRecord& Record, const FString& Field) {
    return Record.Fields.FindRef(Field);
}

bool USamestepRecordLibrary::GetBoolField(const FSamestepRecord& Record, const FString& Field) {
    return GetTextField(Record, Field) == TEXT("true");
}

int64 USamestepRecordLibrary::GetIntegerField(const FSamestepRecord& Record, const FString& Field) {
    const std::string Text = SamestepStrings::ToUtf8(GetTextField(Record, Field));
    return ss::unreal::parse_integer<int64>(Text).value_or(0);
}

FFixedPoint USamestepRecordLibrary::GetFixedField(const FSamestepRecord& Record,
                                                  const FString& Field) {
    FFixedPoint Value;
    Value.InitFromString(GetTextField(Record, Field));
    return Value;
}

FSamestepEntity USamestepRecordLibrary::GetEntityField(const FSamestepRecord& Record,
                                                       const FString& Field) {
    FSamestepEntity Value;
    Value.InitFromString(GetTextField(Record, Field));
    return Value;
}

FFixedVector USamestepRecordLibrary::GetVectorField(const FSamestepRecord& Record,
                                                    const FString& Field) {
    return ss::Vector{GetFixedField(Record, Field + TEXT(".x")).Get(),
                      GetFixedField(Record, Field + TEXT(".y")).Get(),
                      GetFixedField(Record, Field + TEXT(".z")).Get()};
}
