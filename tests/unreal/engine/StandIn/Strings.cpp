#include "CoreMinimal.h"

namespace StandIn {

std::string Narrow(const TCHAR* Text) {
    std::string Bytes;
    for (; *Text; ++Text) {
        uint32 Code = *Text;
        if (Code >> 10 == 0x36) Code = 0x10000 + ((Code & 0x3ff) << 10 | (*++Text & 0x3ffU));
        const int32 More = Code < 0x80 ? 0 : Code < 0x800 ? 1 : Code < 0x10000 ? 2 : 3;
        Bytes += static_cast<char>(More == 0 ? Code : (0xff80U >> More | Code >> 6 * More));
        for (int32 Left = More; Left-- != 0;)
            Bytes += static_cast<char>(0x80 | (Code >> 6 * Left & 0x3f));
    }
    return Bytes;
}

std::u16string Widen(const char* Text) {
    std::u16string Letters;
    while (*Text) {
        uint32 Code = static_cast<uint8>(*Text++);
        const int32 More = Code < 0x80 ? 0 : Code < 0xe0 ? 1 : Code < 0xf0 ? 2 : 3;
        if (More != 0) Code &= 0x3fU >> More;
        for (int32 Read = 0; Read != More; ++Read)
            Code = Code << 6 | (static_cast<uint8>(*Text++) & 0x3fU);
        if (Code >= 0x10000) Letters += static_cast<TCHAR>(0xd800 | (Code - 0x10000) >> 10);
        Letters += static_cast<TCHAR>(Code >= 0x10000 ? 0xdc00 | (Code & 0x3ff) : Code);
    }
    return Letters;
}

std::u16string Format(const TCHAR* Pattern, std::initializer_list<FFormatted> Arguments) {
    std::string Rest = Narrow(Pattern), Text;
    for (const FFormatted& Argument : Arguments) {
        const size_t Start = Rest.find('%'), End = Rest.find_first_of("sdux", Start);
        EXPECT(End != std::string::npos);
        const std::string Conversion = Rest.substr(Start, End + 1 - Start);
        const std::string Letters = Conversion.substr(Conversion.find_first_not_of("%0123456789"));
        EXPECT((" " + std::string(Argument.Suits) + " ").find(" " + Letters + " ") !=
               std::string::npos);
        char Digits[32] = {};
        if (Letters[0] == 'l') {
            std::snprintf(Digits, sizeof Digits, Conversion.c_str(), Argument.Number);
        } else if (Letters != "s") {
            std::snprintf(Digits, sizeof Digits, Conversion.c_str(),
                          static_cast<int32>(Argument.Number));
        }
        Text.append(Rest, 0, Start).append(Argument.Text).append(Digits);
        Rest.erase(0, End + 1);
    }
    EXPECT(Rest.find('%') == std::string::npos);
    return Widen((Text + Rest).c_str());
}

}  // namespace StandIn

FString FString::Join(const TArray<FString>& Pieces, const TCHAR* Separator) {
    FString Whole;
    for (const FString& Piece : Pieces)
        Whole += Whole.IsEmpty() ? Piece : FString(Separator) + Piece;
    return Whole;
}

FString FString::TrimQuotes() const {
    FString Bare = *this;
    if (Bare.Letters.starts_with(u'"')) Bare.Letters.erase(0, 1);
    if (Bare.Letters.ends_with(u'"')) Bare.Letters.pop_back();
    return Bare;
}

bool FString::operator==(const FString& Other) const {
    const auto Fold = [](TCHAR Letter) {
        return Letter >= u'A' && Letter <= u'Z' ? Letter + 32 : +Letter;
    };
    return std::equal(Letters.begin(), Letters.end(), Other.Letters.begin(), Other.Letters.end(),
                      [Fold](TCHAR A, TCHAR B) { return Fold(A) == Fold(B); });
}

FName::FName(const TCHAR* Text) {
    static TMap<FString, FString> Met;
    if (Met.FindRef(Text).IsEmpty()) Met.Add(Text, Text);
    Spelling = Met.FindRef(Text);
}
