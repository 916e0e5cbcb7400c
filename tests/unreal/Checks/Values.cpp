// The Blueprint structs, their libraries, and their box in the details panel.
#include "DetailWidgetRow.h"
#include "FixedGeometryLibrary.h"
#include "FixedPointLibrary.h"
#include "FixedRandomLibrary.h"
#include "IPropertyTypeCustomization.h"
#include "PropertyEditorModule.h"
#include "PropertyHandle.h"
#include "SamestepEntityLibrary.h"
#include "Stage.h"

static_assert(!std::is_constructible_v<FFixedPoint, double> &&
              !std::is_constructible_v<double, FFixedPoint>);
static_assert(!std::is_constructible_v<FFixedVector, FVector>);

namespace {

template <class FStruct>
void ExpectText(const FStruct& Value, const TCHAR* Expected) {
    FString Text = TEXT("A=");
    FStruct::StaticStruct()->ExportText(Text, &Value, nullptr, nullptr, 0, nullptr);
    EXPECT(Text == FString(TEXT("A=")) + Expected);
    // What follows belongs to the enclosing struct.
    for (const TCHAR* Rest : {TEXT(""), TEXT(",B=2)"), TEXT(")")}) {
        const FString Buffer = FString(Expected) + Rest;
        FStruct Read;
        const TCHAR* End =
            FStruct::StaticStruct()->ImportText(*Buffer, &Read, nullptr, 0, nullptr, {});
        EXPECT(End && Read == Value && FString(End) == Rest);
    }
    FStruct Kept = Value;
    EXPECT(!FStruct::StaticStruct()->ImportText(TEXT("(Raw=5)"), &Kept, nullptr, 0, nullptr, {}) &&
           Kept == Value);
}

void TextIsExact() {
    ExpectText<FFixedPoint>(-0.1_fx, TEXT("-0.1"));
    ExpectText<FFixedVector>(ss::Vector{1, 2.5_fx, ss::Fixed::epsilon()},
                             TEXT("(1,2.5,0.0000000002)"));
    ExpectText<FFixedQuaternion>(ss::Quaternion{0, 0.6_fx, 0, 0.8_fx}, TEXT("(0,0.6,0,0.8)"));
    ExpectText<FFixedTransform>(ss::Transform::at({1, 2, 3}), TEXT("(1,2,3,0,0,0,1,1,1,1)"));
    ExpectText<FFixedRandom>(ss::Random::from_c({UINT64_MAX, 3, 4}),
                             TEXT("(18446744073709551615,3,4)"));
    ExpectText<FSamestepEntity>(ss::Entity{12, 1}, TEXT("12v1"));
    EXPECT(FFixedTransform().Get() == ss::Transform());
    EXPECT(USamestepEntityLibrary::IsNullEntity({}));
}

void ArithmeticIsTheLibrarys() {
    using UMaths = UFixedPointLibrary;
    const FFixedPoint Tenth = UMaths::MakeFixedPoint(TEXT(" 0.1 ")),
                      Three = UMaths::Conv_IntToFixed(3);
    EXPECT(Tenth.Get() == 0.1_fx && UMaths::Multiply_FixedFixed(Tenth, Three).Get() == 0.1_fx * 3);
    EXPECT((Three - Tenth).Get() == 3 - 0.1_fx && (Three / FFixedPoint()).Get() == 0 &&
           Tenth < Three && Three * 0.5_fx == 1.5_fx);
    EXPECT(UMaths::FixedAtan2(Tenth, Three).Get() == ss::atan2(0.1_fx, 3) &&
           UMaths::FixedRound(-Three / 2) == -1);
    EXPECT(UMaths::MakeFixedPoint(TEXT("1,5")) == FFixedPoint() &&
           Contains(StandIn::TakeLog(), "Warning: \"1,5\""));

    FFixedRandom Random = UFixedRandomLibrary::MakeFixedRandom(7, 1);
    ss::Random Twin(7, 1);
    for (int32 Draw = 0; Draw != 5; ++Draw)
        EXPECT(UFixedRandomLibrary::DrawInteger(Random, 1, 1000) == Twin.range(1, 1000));
    EXPECT(Random.Get() == Twin);
}

void ConversionsKeepUnrealsUnitsAndAxes() {
    EXPECT(FFixedVector::FromCentimeters({150, -25, 0}).Get() == ss::Vector{1.5_fx, -0.25_fx, 0});
    const FFixedQuaternion Rotation =
        UFixedGeometryLibrary::FixedQuaternionFromRotator({30, 45, 60});
    EXPECT(Rotation.ToQuat().Equals({-0.360423, -0.391904, 0.200562, 0.822363}, 1e-6));
    EXPECT((Rotation * FFixedVector(ss::Vector{1, 0, 0}))
               .ToUnscaled()
               .Equals({0.612372, 0.612372, 0.5}, 1e-6));
    const FTransform Back =
        FFixedTransform::FromTransform({Rotation.ToQuat(), {100, 200, 300}, {2, 2, 2}})
            .ToTransform();
    EXPECT(Back.GetTranslation().Equals({100, 200, 300}) && Back.GetScale3D().Equals({2, 2, 2}));
}

void TheDetailsPanelEditsDecimals() {
    auto* Module = FModuleManager::GetModulePtr<IModuleInterface>("SamestepEditor");
    EXPECT((Module != nullptr) == (WITH_EDITOR == 1));
    if (!Module) return;
    Module->StartupModule();
    const auto& Layouts =
        FModuleManager::LoadModuleChecked<FPropertyEditorModule>("PropertyEditor").StandInLayouts;
    FFixedPoint Value = 2.5_fx;
    FDetailWidgetRow Row;
    IPropertyTypeCustomizationUtils Utilities;
    Layouts.FindRef("FixedPoint")
        .Bound()
        ->CustomizeHeader(MakeShared<IPropertyHandle>(FFixedPoint::StaticStruct(), &Value), Row,
                          Utilities);
    const SEditableTextBox& Box = Row.ValueWidget.StandInWidget;
    for (const TCHAR* Typed : {TEXT("0.1"), TEXT("fast")}) {
        Box.StandInCommit(FText::FromString(Typed), ETextCommit::OnEnter);
        EXPECT(Value.Get() == 0.1_fx && Box.StandInText().ToString() == TEXT("0.1"));
    }
    Module->ShutdownModule();
    EXPECT(!Layouts.FindRef("FixedPoint").Bound);
}

}  // namespace

void CheckValues() {
    TextIsExact();
    ArithmeticIsTheLibrarys();
    ConversionsKeepUnrealsUnitsAndAxes();
    TheDetailsPanelEditsDecimals();
}
