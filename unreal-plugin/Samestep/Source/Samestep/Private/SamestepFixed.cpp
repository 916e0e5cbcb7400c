#include "SamestepFixed.h"

#include "Portable/text.hpp"
#include "SamestepStrings.h"

namespace {

template <class FStruct>
bool ReadWholeText(FStruct& Target, const FString& Text) {
    auto Value = Target.Get();
    if (!ss::unreal::from_text(SamestepStrings::ToUtf8(Text), Value)) return false;
    Target = Value;
    return true;
}

// The buffer goes on to the rest of an enclosing struct or array, which must be left to it.
template <class FStruct>
bool ReadLeadingText(FStruct& Target, const TCHAR*& Buffer) {
    const TCHAR* End = Buffer;
    const bool bIsTuple = *End == TEXT('(');
    FString Token;
    while (*End && *End != TEXT(')') && (bIsTuple || *End != TEXT(','))) Token.AppendChar(*End++);
    if (bIsTuple && *End) Token.AppendChar(*End++);
    if (!ReadWholeText(Target, Token.TrimQuotes())) return false;
    Buffer = End;
    return true;
}

ss::Fixed RadiansFromDegrees(double Degrees) {
    return ss::to_radians(ss::Fixed::from_f64(Degrees));
}

}  // namespace

#define SAMESTEP_DEFINE_TEXT(FStruct)                                                              \
    FString FStruct::ToString() const {                                                            \
        return SamestepStrings::FromUtf8(ss::unreal::to_text(Get()));                              \
    }                                                                                              \
    bool FStruct::InitFromString(const FString& Text) { return ReadWholeText(*this, Text); }       \
    bool FStruct::ExportTextItem(FString& Text, const FStruct&, UObject*, int32, UObject*) const { \
        Text += ToString();                                                                        \
        return true;                                                                               \
    }                                                                                              \
    bool FStruct::ImportTextItem(const TCHAR*& Buffer, int32, UObject*, FOutputDevice*) {          \
        return ReadLeadingText(*this, Buffer);                                                     \
    }

SAMESTEP_DEFINE_TEXT(FFixedPoint)
SAMESTEP_DEFINE_TEXT(FFixedVector)
SAMESTEP_DEFINE_TEXT(FFixedQuaternion)
SAMESTEP_DEFINE_TEXT(FFixedTransform)
SAMESTEP_DEFINE_TEXT(FFixedRandom)
SAMESTEP_DEFINE_TEXT(FSamestepEntity)

#undef SAMESTEP_DEFINE_TEXT

FFixedVector FFixedVector::FromUnscaled(const FVector& Value) {
    return ss::Vector{ss::Fixed::from_f64(Value.X), ss::Fixed::from_f64(Value.Y),
                      ss::Fixed::from_f64(Value.Z)};
}

FFixedQuaternion FFixedQuaternion::FromQuat(const FQuat& Rotation) {
    return ss::Quaternion{ss::Fixed::from_f64(Rotation.X), ss::Fixed::from_f64(Rotation.Y),
                          ss::Fixed::from_f64(Rotation.Z), ss::Fixed::from_f64(Rotation.W)}
        .normalized();
}

FFixedQuaternion FFixedQuaternion::FromRotator(const FRotator& Rotation) {
    return ss::Quaternion::from_pitch_yaw_roll(RadiansFromDegrees(Rotation.Pitch),
                                               RadiansFromDegrees(Rotation.Yaw),
                                               RadiansFromDegrees(Rotation.Roll));
}

FRotator FFixedQuaternion::ToRotator() const {
    const ss::PitchYawRoll Angles = Get().to_pitch_yaw_roll();
    return FRotator(ss::to_degrees(Angles.pitch).to_f64(), ss::to_degrees(Angles.yaw).to_f64(),
                    ss::to_degrees(Angles.roll).to_f64());
}

FFixedTransform FFixedTransform::FromTransform(const FTransform& Value) {
    return ss::Transform{FFixedVector::FromCentimeters(Value.GetTranslation()).Get(),
                         FFixedQuaternion::FromQuat(Value.GetRotation()).Get(),
                         FFixedVector::FromUnscaled(Value.GetScale3D()).Get()};
}
