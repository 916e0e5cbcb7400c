#pragma once

#include "UObject/UnrealType.h"

struct FEnumProperty : TStandInProperty<FProperty::EStandInKind::Enum> {
    const UEnum* GetEnum() const { return &StandInEnum; }
    const FNumericProperty* GetUnderlyingProperty() const { return &StandInNumber; }

    UEnum StandInEnum;
    FNumericProperty StandInNumber;
};
