#pragma once

#include "CoreMinimal.h"
#include "Kismet/BlueprintFunctionLibrary.h"
#include "SamestepFixed.h"
#include "FixedPointLibrary.generated.h"

/** Overflow saturates, and what is undefined, such as x / 0, is 0. Angles are radians. */
UCLASS(meta = (BlueprintThreadSafe))
class SAMESTEP_API UFixedPointLibrary : public UBlueprintFunctionLibrary {
    GENERATED_BODY()

public:
    /** From its digits, such as "0.1", exactly. Text that is no number gives 0 and a warning. */
    UFUNCTION(BlueprintPure, Category = "Samestep|Fixed Point", meta = (NativeMakeFunc))
    static FFixedPoint MakeFixedPoint(const FString& Decimal);

    UFUNCTION(BlueprintPure, Category = "Samestep|Fixed Point",
              meta = (CompactNodeTitle = "->", BlueprintAutocast))
    static FFixedPoint Conv_IntToFixed(int32 Value) { return ss::Fixed(Value); }

    /** The nearest value, for building commands. */
    UFUNCTION(BlueprintPure, Category = "Samestep|Fixed Point")
    static FFixedPoint FixedFromFloat(double Value) { return FFixedPoint::FromDouble(Value); }

    /** For presentation. */
    UFUNCTION(BlueprintPure, Category = "Samestep|Fixed Point")
    static double FixedToFloat(FFixedPoint Value) { return Value.ToDouble(); }

    /** Exact text. */
    UFUNCTION(BlueprintPure, Category = "Samestep|Fixed Point",
              meta = (CompactNodeTitle = "->", BlueprintAutocast))
    static FString Conv_FixedToString(FFixedPoint Value) { return Value.ToString(); }

    UFUNCTION(BlueprintPure, Category = "Samestep|Fixed Point")
    static bool ParseFixed(const FString& Text, FFixedPoint& Value) {
        Value = FFixedPoint();
        return Value.InitFromString(Text);
    }

    UFUNCTION(BlueprintPure, Category = "Samestep|Fixed Point", meta = (CompactNodeTitle = "+"))
    static FFixedPoint Add_FixedFixed(FFixedPoint A, FFixedPoint B) { return A + B; }

    UFUNCTION(BlueprintPure, Category = "Samestep|Fixed Point", meta = (CompactNodeTitle = "-"))
    static FFixedPoint Subtract_FixedFixed(FFixedPoint A, FFixedPoint B) { return A - B; }

    UFUNCTION(BlueprintPure, Category = "Samestep|Fixed Point", meta = (CompactNodeTitle = "*"))
    static FFixedPoint Multiply_FixedFixed(FFixedPoint A, FFixedPoint B) { return A * B; }

    UFUNCTION(BlueprintPure, Category = "Samestep|Fixed Point", meta = (CompactNodeTitle = "/"))
    static FFixedPoint Divide_FixedFixed(FFixedPoint A, FFixedPoint B) { return A / B; }

    UFUNCTION(BlueprintPure, Category = "Samestep|Fixed Point", meta = (CompactNodeTitle = "%"))
    static FFixedPoint Percent_FixedFixed(FFixedPoint A, FFixedPoint B) { return A % B; }

    UFUNCTION(BlueprintPure, Category = "Samestep|Fixed Point", meta = (CompactNodeTitle = "<"))
    static bool Less_FixedFixed(FFixedPoint A, FFixedPoint B) { return A < B; }

    UFUNCTION(BlueprintPure, Category = "Samestep|Fixed Point", meta = (CompactNodeTitle = "<="))
    static bool LessEqual_FixedFixed(FFixedPoint A, FFixedPoint B) { return A <= B; }

    UFUNCTION(BlueprintPure, Category = "Samestep|Fixed Point", meta = (CompactNodeTitle = ">"))
    static bool Greater_FixedFixed(FFixedPoint A, FFixedPoint B) { return A > B; }

    UFUNCTION(BlueprintPure, Category = "Samestep|Fixed Point", meta = (CompactNodeTitle = ">="))
    static bool GreaterEqual_FixedFixed(FFixedPoint A, FFixedPoint B) { return A >= B; }

    UFUNCTION(BlueprintPure, Category = "Samestep|Fixed Point", meta = (CompactNodeTitle = "=="))
    static bool EqualEqual_FixedFixed(FFixedPoint A, FFixedPoint B) { return A == B; }

    UFUNCTION(BlueprintPure, Category = "Samestep|Fixed Point", meta = (CompactNodeTitle = "!="))
    static bool NotEqual_FixedFixed(FFixedPoint A, FFixedPoint B) { return A != B; }

    UFUNCTION(BlueprintPure, Category = "Samestep|Fixed Point")
    static int32 FixedFloor(FFixedPoint A) { return A.Get().floor_to_int(); }

    UFUNCTION(BlueprintPure, Category = "Samestep|Fixed Point")
    static int32 FixedCeil(FFixedPoint A) { return A.Get().ceil_to_int(); }

    /** Halves go up. */
    UFUNCTION(BlueprintPure, Category = "Samestep|Fixed Point")
    static int32 FixedRound(FFixedPoint A) { return A.Get().round_to_int(); }

    UFUNCTION(BlueprintPure, Category = "Samestep|Fixed Point")
    static int32 FixedTruncate(FFixedPoint A) { return A.Get().trunc_to_int(); }

    UFUNCTION(BlueprintPure, Category = "Samestep|Fixed Point")
    static FFixedPoint FixedAbs(FFixedPoint A) { return ss::abs(A); }

    UFUNCTION(BlueprintPure, Category = "Samestep|Fixed Point")
    static FFixedPoint FixedSqrt(FFixedPoint A) { return ss::sqrt(A); }

    UFUNCTION(BlueprintPure, Category = "Samestep|Fixed Point")
    static FFixedPoint FixedSin(FFixedPoint A) { return ss::sin(A); }

    UFUNCTION(BlueprintPure, Category = "Samestep|Fixed Point")
    static FFixedPoint FixedCos(FFixedPoint A) { return ss::cos(A); }

    UFUNCTION(BlueprintPure, Category = "Samestep|Fixed Point")
    static FFixedPoint FixedTan(FFixedPoint A) { return ss::tan(A); }

    UFUNCTION(BlueprintPure, Category = "Samestep|Fixed Point")
    static FFixedPoint FixedAsin(FFixedPoint A) { return ss::asin(A); }

    UFUNCTION(BlueprintPure, Category = "Samestep|Fixed Point")
    static FFixedPoint FixedAcos(FFixedPoint A) { return ss::acos(A); }

    UFUNCTION(BlueprintPure, Category = "Samestep|Fixed Point")
    static FFixedPoint FixedExp(FFixedPoint A) { return ss::exp(A); }

    UFUNCTION(BlueprintPure, Category = "Samestep|Fixed Point")
    static FFixedPoint FixedLn(FFixedPoint A) { return ss::ln(A); }

    UFUNCTION(BlueprintPure, Category = "Samestep|Fixed Point")
    static FFixedPoint FixedDegreesToRadians(FFixedPoint A) { return ss::to_radians(A); }

    UFUNCTION(BlueprintPure, Category = "Samestep|Fixed Point")
    static FFixedPoint FixedRadiansToDegrees(FFixedPoint A) { return ss::to_degrees(A); }

    UFUNCTION(BlueprintPure, Category = "Samestep|Fixed Point")
    static FFixedPoint FixedMin(FFixedPoint A, FFixedPoint B) { return (ss::min)(A, B); }

    UFUNCTION(BlueprintPure, Category = "Samestep|Fixed Point")
    static FFixedPoint FixedMax(FFixedPoint A, FFixedPoint B) { return (ss::max)(A, B); }

    UFUNCTION(BlueprintPure, Category = "Samestep|Fixed Point")
    static FFixedPoint FixedAtan2(FFixedPoint Y, FFixedPoint X) { return ss::atan2(Y, X); }

    UFUNCTION(BlueprintPure, Category = "Samestep|Fixed Point")
    static FFixedPoint FixedPow(FFixedPoint Base, FFixedPoint Exponent) {
        return ss::pow(Base, Exponent);
    }

    UFUNCTION(BlueprintPure, Category = "Samestep|Fixed Point")
    static FFixedPoint FixedClamp(FFixedPoint A, FFixedPoint Low, FFixedPoint High) {
        return ss::clamp(A, Low, High);
    }

    UFUNCTION(BlueprintPure, Category = "Samestep|Fixed Point")
    static FFixedPoint FixedLerp(FFixedPoint A, FFixedPoint B, FFixedPoint Alpha) {
        return ss::lerp(A, B, Alpha);
    }
};
