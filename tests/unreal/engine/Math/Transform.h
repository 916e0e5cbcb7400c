// The engine's conventions in doubles, written from their definitions rather than from the library.
#pragma once

struct FMath {
    template <class T>
    static T Max(T A, T B) {
        return A < B ? B : A;
    }
    template <class T>
    static T Min(T A, T B) {
        return B < A ? B : A;
    }
    static double Abs(double Value) { return std::abs(Value); }
    template <class T>
    static T Clamp(T Value, T Low, T High) {
        return std::clamp(Value, Low, High);
    }
};

struct FColor {
    ENGINE_API static const FColor White, Red, Green;
    constexpr FColor(uint8 InR, uint8 InG, uint8 InB) : R(InR), G(InG), B(InB) {}

    uint8 R, G, B;
};

struct FLinearColor {
    FLinearColor(float InR, float InG, float InB, float InA = 1) : R(InR), G(InG), B(InB), A(InA) {}

    float R, G, B, A;
};

struct FVector2D {
    FVector2D(double InX, double InY) : X(InX), Y(InY) {}
    static double Distance(const FVector2D& A, const FVector2D& B) {
        return std::hypot(A.X - B.X, A.Y - B.Y);
    }

    double X, Y;
};

struct FVector3f {
    float X, Y, Z;
};

struct FVector {
    FVector() = default;
    FVector(double InX, double InY, double InZ) : X(InX), Y(InY), Z(InZ) {}
    FVector operator+(const FVector& B) const { return {X + B.X, Y + B.Y, Z + B.Z}; }
    FVector operator-(const FVector& B) const { return *this + B * -1.0; }
    FVector operator*(const FVector& B) const { return {X * B.X, Y * B.Y, Z * B.Z}; }
    FVector operator*(double Factor) const { return {X * Factor, Y * Factor, Z * Factor}; }
    FVector operator/(double Divisor) const { return *this * (1 / Divisor); }
    double GetAbsMin() const { return (std::min)({std::abs(X), std::abs(Y), std::abs(Z)}); }
    bool Equals(const FVector& B, double Tolerance = 1e-4) const {
        return std::abs(X - B.X) <= Tolerance && std::abs(Y - B.Y) <= Tolerance &&
               std::abs(Z - B.Z) <= Tolerance;
    }

    double X = 0, Y = 0, Z = 0;
};

enum EForceInit { ForceInit };

struct FBox {
    explicit FBox(EForceInit) {}
    FBox(const FVector& InMin, const FVector& InMax) : Min(InMin), Max(InMax), IsValid(1) {}
    FBox& operator+=(const FBox& Other) {
        if (!IsValid) return *this = Other;
        for (double FVector::*Axis : {&FVector::X, &FVector::Y, &FVector::Z}) {
            Min.*Axis = FMath::Min(Min.*Axis, Other.Min.*Axis);
            Max.*Axis = FMath::Max(Max.*Axis, Other.Max.*Axis);
        }
        return *this;
    }

    FVector Min, Max;
    uint8 IsValid = 0;
};

struct FBoxSphereBounds {
    FBox GetBox() const { return StandInBox; }

    FBox StandInBox{FVector(), FVector()};
};

struct ENGINE_API FQuat {
    static const FQuat Identity;
    FQuat(double InX, double InY, double InZ, double InW) noexcept
        : X(InX), Y(InY), Z(InZ), W(InW) {}
    /** Applies B first. */
    FQuat operator*(const FQuat& B) const;
    FVector RotateVector(const FVector& Vector) const;
    FQuat GetNormalized() const;
    bool Equals(const FQuat& B, double Tolerance = 1e-4) const;

    double X, Y, Z, W;
};

struct ENGINE_API FRotator {
    FRotator(double InPitch, double InYaw, double InRoll)
        : Pitch(InPitch), Yaw(InYaw), Roll(InRoll) {}
    FQuat Quaternion() const;
    bool Equals(const FRotator& B, double Tolerance = 1e-4) const {
        return FVector(Pitch, Yaw, Roll).Equals({B.Pitch, B.Yaw, B.Roll}, Tolerance);
    }

    double Pitch, Yaw, Roll;
};

class FTransform {
public:
    FTransform() = default;
    FTransform(const FQuat& InRotation, const FVector& InTranslation, const FVector& InScale)
        : Rotation(InRotation), Translation(InTranslation), Scale(InScale) {}
    FQuat GetRotation() const { return Rotation; }
    FVector GetTranslation() const { return Translation; }
    void AddToTranslation(const FVector& Delta) { Translation = Translation + Delta; }
    FVector GetScale3D() const { return Scale; }
    FVector TransformPosition(const FVector& Point) const {
        return Rotation.RotateVector(Point * Scale) + Translation;
    }
    /** Applies this first. */
    FTransform operator*(const FTransform& Parent) const {
        return {Parent.Rotation * Rotation, Parent.TransformPosition(Translation),
                Scale * Parent.Scale};
    }

private:
    FQuat Rotation{0, 0, 0, 1};
    FVector Translation, Scale{1, 1, 1};
};
