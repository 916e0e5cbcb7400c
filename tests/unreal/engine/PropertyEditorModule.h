#pragma once

#include "Modules/ModuleManager.h"

class IPropertyTypeCustomization;

using FOnGetPropertyTypeCustomizationInstance = TDelegate<TSharedRef<IPropertyTypeCustomization>()>;

class FPropertyEditorModule : public IModuleInterface {
public:
    void RegisterCustomPropertyTypeLayout(const FName& Name,
                                          const FOnGetPropertyTypeCustomizationInstance& Layout) {
        StandInLayouts.Add(Name, Layout);
    }
    void UnregisterCustomPropertyTypeLayout(const FName& Name) { StandInLayouts.Add(Name, {}); }

    TMap<FName, FOnGetPropertyTypeCustomizationInstance> StandInLayouts;
};
