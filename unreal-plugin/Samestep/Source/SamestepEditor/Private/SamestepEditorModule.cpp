// Shows a fixed-point number in the details panel as its decimal, which never passes through a
// float.
#include "CoreMinimal.h"
#include "DetailLayoutBuilder.h"
#include "DetailWidgetRow.h"
#include "IPropertyTypeCustomization.h"
#include "Modules/ModuleManager.h"
#include "PropertyEditorModule.h"
#include "PropertyHandle.h"
#include "SamestepFixed.h"
#include "Widgets/Input/SEditableTextBox.h"

class FFixedPointCustomization : public IPropertyTypeCustomization {
public:
    static TSharedRef<IPropertyTypeCustomization> Create() {
        return MakeShared<FFixedPointCustomization>();
    }

    void CustomizeHeader(TSharedRef<IPropertyHandle> Handle, FDetailWidgetRow& Row,
                         IPropertyTypeCustomizationUtils&) override {
        const auto Show = [Handle] {
            FString Decimal;
            Handle->GetValueAsFormattedString(Decimal);
            return FText::FromString(Decimal);
        };
        // Text that is no number changes nothing, so the box shows the old value again.
        const auto Commit = [Handle](const FText& Typed, ETextCommit::Type) {
            FFixedPoint Value;
            if (Value.InitFromString(Typed.ToString())) {
                Handle->SetValueFromFormattedString(Value.ToString());
            }
        };
        Row.NameContent()[Handle->CreatePropertyNameWidget()];
        Row.ValueContent()[SNew(SEditableTextBox)
                               .Font(IDetailLayoutBuilder::GetDetailFont())
                               .SelectAllTextWhenFocused(true)
                               .Text_Lambda(Show)
                               .OnTextCommitted_Lambda(Commit)];
    }

    void CustomizeChildren(TSharedRef<IPropertyHandle>, IDetailChildrenBuilder&,
                           IPropertyTypeCustomizationUtils&) override {}
};

class FSamestepEditorModule : public IModuleInterface {
public:
    void StartupModule() override {
        FModuleManager::LoadModuleChecked<FPropertyEditorModule>("PropertyEditor")
            .RegisterCustomPropertyTypeLayout("FixedPoint",
                                              FOnGetPropertyTypeCustomizationInstance::CreateStatic(
                                                  &FFixedPointCustomization::Create));
    }

    void ShutdownModule() override {
        if (auto* Editor = FModuleManager::GetModulePtr<FPropertyEditorModule>("PropertyEditor")) {
            Editor->UnregisterCustomPropertyTypeLayout("FixedPoint");
        }
    }
};

IMPLEMENT_MODULE(FSamestepEditorModule, SamestepEditor)
