#pragma once

#include "CoreMinimal.h"
#include "Kismet/BlueprintFunctionLibrary.h"
#include "SamestepFixed.h"
#include "FixedGeometryLibrary.generated.h"

/** Vectors, rotations and transforms. Lengths are metres unless a name says otherwise. */
UCLASS(meta = (BlueprintThreadSafe))
class SAMESTEP_API UFixedGeometryLibrary : public UBlueprintFunctionLibrary {
    GENERATED_BODY()

public:
    UFUNCTION(BlueprintPure, Category = "Samestep|Vector")
    static FFixedVector FixedVectorFromCentimeters(FVector Position) {
        return FFixedVector::FromCentimeters(Position);
    }

    UFUNCTION(BlueprintPure, Category = "Samestep|Vector")
    static FVector FixedVectorToCentimeters(FFixedVector A) { return A.ToCentimeters(); }

    /** For a direction or a scale. */
    UFUNCTION(BlueprintPure, Category = "Samestep|Vector")
    static FFixedVector FixedVectorFromUnscaled(FVector Value) {
        return FFixedVector::FromUnscaled(Value);
    }

    UFUNCTION(BlueprintPure, Category = "Samestep|Vector")
    static FVector FixedVectorToUnscaled(FFixedVector A) { return A.ToUnscaled(); }

    /** Exact text. */
    UFUNCTION(BlueprintPure, Category = "Samestep|Vector",
              meta = (CompactNodeTitle = "->", BlueprintAutocast))
    static FString Conv_FixedVectorToString(FFixedVector Value) { return Value.ToString(); }

    UFUNCTION(BlueprintPure, Category = "Samestep|Vector")
    static bool ParseFixedVector(const FString& Text, FFixedVector& Value) {
        Value = FFixedVector();
        return Value.InitFromString(Text);
    }

    UFUNCTION(BlueprintPure, Category = "Samestep|Vector", meta = (CompactNodeTitle = "+"))
    static FFixedVector Add_FixedVectorFixedVector(FFixedVector A, FFixedVector B) { return A + B; }

    UFUNCTION(BlueprintPure, Category = "Samestep|Vector", meta = (CompactNodeTitle = "-"))
    static FFixedVector Subtract_FixedVectorFixedVector(FFixedVector A, FFixedVector B) {
        return A - B;
    }

    UFUNCTION(BlueprintPure, Category = "Samestep|Vector", meta = (CompactNodeTitle = "*"))
    static FFixedVector Multiply_FixedVectorFixed(FFixedVector A, FFixedPoint B) { return A * B; }

    UFUNCTION(BlueprintPure, Category = "Samestep|Vector", meta = (CompactNodeTitle = "/"))
    static FFixedVector Divide_FixedVectorFixed(FFixedVector A, FFixedPoint B) { return A / B; }

    UFUNCTION(BlueprintPure, Category = "Samestep|Vector", meta = (CompactNodeTitle = "=="))
    static bool EqualEqual_FixedVectorFixedVector(FFixedVector A, FFixedVector B) { return A == B; }

    UFUNCTION(BlueprintPure, Category = "Samestep|Vector", meta = (CompactNodeTitle = "!="))
    static bool NotEqual_FixedVectorFixedVector(FFixedVector A, FFixedVector B) { return A != B; }

    UFUNCTION(BlueprintPure, Category = "Samestep|Vector")
    static FFixedPoint FixedDot(FFixedVector A, FFixedVector B) { return A.Get().dot(B); }

    UFUNCTION(BlueprintPure, Category = "Samestep|Vector")
    static FFixedVector FixedCross(FFixedVector A, FFixedVector B) { return A.Get().cross(B); }

    UFUNCTION(BlueprintPure, Category = "Samestep|Vector")
    static FFixedPoint FixedLength(FFixedVector A) { return A.Get().length(); }

    UFUNCTION(BlueprintPure, Category = "Samestep|Vector")
    static FFixedPoint FixedDistance(FFixedVector A, FFixedVector B) { return A.Get().distance(B); }

    /** Zero stays zero. */
    UFUNCTION(BlueprintPure, Category = "Samestep|Vector")
    static FFixedVector FixedNormalize(FFixedVector A) { return A.Get().normalized(); }

    UFUNCTION(BlueprintPure, Category = "Samestep|Vector")
    static FFixedVector FixedVectorLerp(FFixedVector A, FFixedVector B, FFixedPoint Alpha) {
        return A.Get().lerp(B, Alpha);
    }

    UFUNCTION(BlueprintPure, Category = "Samestep|Quaternion")
    static FFixedQuaternion FixedQuaternionFromRotator(FRotator Rotation) {
        return FFixedQuaternion::FromRotator(Rotation);
    }

    UFUNCTION(BlueprintPure, Category = "Samestep|Quaternion")
    static FRotator FixedQuaternionToRotator(FFixedQuaternion A) { return A.ToRotator(); }

    UFUNCTION(BlueprintPure, Category = "Samestep|Quaternion")
    static FFixedQuaternion FixedQuaternionFromQuat(const FQuat& Rotation) {
        return FFixedQuaternion::FromQuat(Rotation);
    }

    UFUNCTION(BlueprintPure, Category = "Samestep|Quaternion")
    static FQuat FixedQuaternionToQuat(FFixedQuaternion A) { return A.ToQuat(); }

    UFUNCTION(BlueprintPure, Category = "Samestep|Quaternion")
    static FFixedQuaternion FixedQuaternionFromAxisAngle(FFixedVector Axis, FFixedPoint Radians) {
        return ss::Quaternion::from_axis_angle(Axis, Radians);
    }

    /** Turns X to a direction, and Z as far up as it can. */
    UFUNCTION(BlueprintPure, Category = "Samestep|Quaternion")
    static FFixedQuaternion FixedLookAt(FFixedVector Direction) {
        return ss::Quaternion::look_at(Direction);
    }

    /** Exact text. */
    UFUNCTION(BlueprintPure, Category = "Samestep|Quaternion",
              meta = (CompactNodeTitle = "->", BlueprintAutocast))
    static FString Conv_FixedQuaternionToString(FFixedQuaternion Value) { return Value.ToString(); }

    UFUNCTION(BlueprintPure, Category = "Samestep|Quaternion")
    static bool ParseFixedQuaternion(const FString& Text, FFixedQuaternion& Value) {
        Value = FFixedQuaternion();
        return Value.InitFromString(Text);
    }

    /** Applies B first. */
    UFUNCTION(BlueprintPure, Category = "Samestep|Quaternion", meta = (CompactNodeTitle = "*"))
    static FFixedQuaternion Multiply_FixedQuaternionFixedQuaternion(FFixedQuaternion A,
                                                                    FFixedQuaternion B) {
        return A * B;
    }

    UFUNCTION(BlueprintPure, Category = "Samestep|Quaternion", meta = (CompactNodeTitle = "=="))
    static bool EqualEqual_FixedQuaternionFixedQuaternion(FFixedQuaternion A, FFixedQuaternion B) {
        return A == B;
    }

    UFUNCTION(BlueprintPure, Category = "Samestep|Quaternion", meta = (CompactNodeTitle = "!="))
    static bool NotEqual_FixedQuaternionFixedQuaternion(FFixedQuaternion A, FFixedQuaternion B) {
        return A != B;
    }

    UFUNCTION(BlueprintPure, Category = "Samestep|Quaternion")
    static FFixedVector FixedRotateVector(FFixedQuaternion Rotation, FFixedVector A) {
        return Rotation * A;
    }

    UFUNCTION(BlueprintPure, Category = "Samestep|Quaternion")
    static FFixedQuaternion FixedInverseRotation(FFixedQuaternion A) { return A.Get().inverse(); }

    UFUNCTION(BlueprintPure, Category = "Samestep|Quaternion")
    static FFixedQuaternion FixedSlerp(FFixedQuaternion A, FFixedQuaternion B, FFixedPoint Alpha) {
        return A.Get().slerp(B, Alpha);
    }

    /** From centimetres to metres. */
    UFUNCTION(BlueprintPure, Category = "Samestep|Transform")
    static FFixedTransform FixedTransformFromTransform(const FTransform& Transform) {
        return FFixedTransform::FromTransform(Transform);
    }

    UFUNCTION(BlueprintPure, Category = "Samestep|Transform")
    static FTransform FixedTransformToTransform(FFixedTransform A) { return A.ToTransform(); }

    /** Exact text. */
    UFUNCTION(BlueprintPure, Category = "Samestep|Transform",
              meta = (CompactNodeTitle = "->", BlueprintAutocast))
    static FString Conv_FixedTransformToString(FFixedTransform Value) { return Value.ToString(); }

    UFUNCTION(BlueprintPure, Category = "Samestep|Transform")
    static bool ParseFixedTransform(const FString& Text, FFixedTransform& Value) {
        Value = FFixedTransform();
        return Value.InitFromString(Text);
    }

    /** Applies A first. */
    UFUNCTION(BlueprintPure, Category = "Samestep|Transform", meta = (CompactNodeTitle = "*"))
    static FFixedTransform Multiply_FixedTransformFixedTransform(FFixedTransform A,
                                                                 FFixedTransform B) {
        return A * B;
    }

    UFUNCTION(BlueprintPure, Category = "Samestep|Transform", meta = (CompactNodeTitle = "=="))
    static bool EqualEqual_FixedTransformFixedTransform(FFixedTransform A, FFixedTransform B) {
        return A == B;
    }

    UFUNCTION(BlueprintPure, Category = "Samestep|Transform", meta = (CompactNodeTitle = "!="))
    static bool NotEqual_FixedTransformFixedTransform(FFixedTransform A, FFixedTransform B) {
        return A != B;
    }

    UFUNCTION(BlueprintPure, Category = "Samestep|Transform")
    static FFixedVector FixedTransformPoint(FFixedTransform Transform, FFixedVector Point) {
        return Transform.Get().transform_point(Point);
    }

    UFUNCTION(BlueprintPure, Category = "Samestep|Transform")
    static FFixedVector FixedInverseTransformPoint(FFixedTransform Transform, FFixedVector Point) {
        return Transform.Get().inverse_transform_point(Point);
    }
};
