#pragma once

#include "CoreMinimal.h"

class FDetailWidgetRow;
class IDetailChildrenBuilder;
class IPropertyHandle;
class IPropertyTypeCustomizationUtils {};

class IPropertyTypeCustomization {
public:
    virtual ~IPropertyTypeCustomization() = default;
    virtual void CustomizeHeader(TSharedRef<IPropertyHandle>, FDetailWidgetRow&,
                                 IPropertyTypeCustomizationUtils&) = 0;
    virtual void CustomizeChildren(TSharedRef<IPropertyHandle>, IDetailChildrenBuilder&,
                                   IPropertyTypeCustomizationUtils&) = 0;
};
