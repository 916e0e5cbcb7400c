#pragma once

#include "UObject/Class.h"
#include "Widgets/Input/SEditableTextBox.h"

class IPropertyHandle {
public:
    IPropertyHandle(const UScriptStruct* InStruct, void* InValue)
        : Struct(InStruct), Value(InValue) {}
    void GetValueAsFormattedString(FString& Text) const {
        Struct->ExportText(Text, Value, nullptr, nullptr, 0, nullptr);
    }
    void SetValueFromFormattedString(const FString& Text) {
        EXPECT(Struct->ImportText(*Text, Value, nullptr, 0, nullptr, {}));
    }
    SEditableTextBox CreatePropertyNameWidget() const { return {}; }

private:
    const UScriptStruct* Struct;
    void* Value;
};
