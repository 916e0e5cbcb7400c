#include "FixedPointLibrary.h"

#include "SamestepStrings.h"

FFixedPoint UFixedPointLibrary::MakeFixedPoint(const FString& Decimal) {
    FFixedPoint Value;
    if (!Decimal.IsEmpty() && !Value.InitFromString(Decimal)) {
        UE_LOG(LogSamestep, Warning, TEXT("\"%s\" is not a number such as -12.5"), *Decimal);
    }
    return Value;
}
