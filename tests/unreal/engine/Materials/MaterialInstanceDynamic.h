#pragma once

#include "Materials/MaterialInterface.h"

class ENGINE_API UMaterialInstanceDynamic : public UMaterialInterface {
    STAND_IN_CLASS(UMaterialInstanceDynamic, UMaterialInterface)
    static UMaterialInstanceDynamic* Create(UMaterialInterface* ParentMaterial, UObject* InOuter) {
        return EXPECT(ParentMaterial), NewObject<UMaterialInstanceDynamic>(InOuter);
    }
    void SetVectorParameterValue(const FName& /*ParameterName*/, FLinearColor Value) {
        StandInColor = Value;
    }

    FLinearColor StandInColor{0, 0, 0};
};
