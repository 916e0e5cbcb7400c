#pragma once

#include "Widgets/Input/SEditableTextBox.h"

struct FDetailWidgetDecl {
    void operator[](const SEditableTextBox& Widget) { StandInWidget = Widget; }

    SEditableTextBox StandInWidget;
};

class FDetailWidgetRow {
public:
    FDetailWidgetDecl& NameContent() { return NameWidget; }
    FDetailWidgetDecl& ValueContent() { return ValueWidget; }

    FDetailWidgetDecl NameWidget, ValueWidget;
};
