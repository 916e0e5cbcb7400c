#pragma once

namespace StandIn {

ENGINE_API std::string Narrow(const TCHAR* Text);
ENGINE_API std::u16string Widen(const char* Text);

/** An argument of Printf, with the conversion letters that suit its type. */
struct FFormatted {
    FFormatted(const TCHAR* Value) : Suits("s"), Text(Narrow(Value)) {}
    FFormatted(int32 Value) : Suits("d"), Number(Value) {}
    FFormatted(uint32 Value) : Suits("u"), Number(Value) {}
    FFormatted(int64 Value) : Suits("lld"), Number(Value) {}
    FFormatted(uint64 Value) : Suits("llu llx"), Number(static_cast<int64>(Value)) {}

    const char* Suits;
    std::string Text;
    int64 Number = 0;
};

ENGINE_API std::u16string Format(const TCHAR* Pattern, std::initializer_list<FFormatted> Arguments);

}  // namespace StandIn

// As in the engine, the result lives only until the end of the statement.
#define TCHAR_TO_UTF8(Text) (StandIn::Narrow(Text).c_str())
#define UTF8_TO_TCHAR(Text) (StandIn::Widen(Text).c_str())

class ENGINE_API FString {
public:
    FString() = default;
    FString(const TCHAR* Text) : Letters(Text) {}
    FString(const char* Text) : Letters(StandIn::Widen(Text)) {}

    template <size_t Length, class... FArguments>
    static FString Printf(const TCHAR (&Pattern)[Length], FArguments... Arguments) {
        return StandIn::Format(Pattern, {Arguments...}).c_str();
    }
    static FString Join(const TArray<FString>& Pieces, const TCHAR* Separator);

    const TCHAR* operator*() const { return Letters.c_str(); }
    bool IsEmpty() const { return Letters.empty(); }
    FString& AppendChar(TCHAR Letter) { return Letters += Letter, *this; }
    FString& operator+=(const FString& Other) { return Letters += Other.Letters, *this; }
    FString operator+(const FString& Other) const { return FString(*this) += Other; }
    FString operator/(const FString& Other) const { return *this + TEXT("/") + Other; }
    FString TrimQuotes() const;
    /** Ignores case. */
    bool operator==(const FString& Other) const;

private:
    std::u16string Letters;
};

/** As in a packaged game, a name keeps the case in which it was first met. */
class ENGINE_API FName {
public:
    FName(const TCHAR* Text = TEXT("None"));
    FName(const char* Text) : FName(UTF8_TO_TCHAR(Text)) {}
    FString ToString() const { return Spelling; }
    bool operator==(const FName& Other) const { return Spelling == Other.Spelling; }

private:
    FString Spelling;
};

class FText {
public:
    static FText FromString(const FString& Text) {
        FText Made;
        Made.Display = Text;
        return Made;
    }
    const FString& ToString() const { return Display; }

private:
    FString Display;
};
