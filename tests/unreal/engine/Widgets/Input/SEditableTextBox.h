#pragma once

#include "CoreMinimal.h"

struct FSlateFontInfo;

namespace ETextCommit {
enum Type { OnEnter };
}

/** Stands for the widget's arguments, and for every other widget too. */
struct SEditableTextBox {
    SEditableTextBox& Font(const FSlateFontInfo&) { return *this; }
    SEditableTextBox& SelectAllTextWhenFocused(bool) { return *this; }
    SEditableTextBox& Text_Lambda(std::function<FText()> Getter) {
        return StandInText = std::move(Getter), *this;
    }
    SEditableTextBox& OnTextCommitted_Lambda(
        std::function<void(const FText&, ETextCommit::Type)> Handler) {
        return StandInCommit = std::move(Handler), *this;
    }

    std::function<FText()> StandInText;
    std::function<void(const FText&, ETextCommit::Type)> StandInCommit;
};

#define SNew(SWidget) SWidget()
