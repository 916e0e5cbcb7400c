#include "CoreMinimal.h"

const FColor FColor::White(255, 255, 255), FColor::Red(255, 0, 0), FColor::Green(0, 255, 0);
const FQuat FQuat::Identity(0, 0, 0, 1);

FQuat FQuat::operator*(const FQuat& B) const {
    return {W * B.X + X * B.W + Y * B.Z - Z * B.Y, W * B.Y + Y * B.W + Z * B.X - X * B.Z,
            W * B.Z + Z * B.W + X * B.Y - Y * B.X, W * B.W - X * B.X - Y * B.Y - Z * B.Z};
}

FVector FQuat::RotateVector(const FVector& Vector) const {
    const FQuat Turned = *this * FQuat(Vector.X, Vector.Y, Vector.Z, 0) * FQuat(-X, -Y, -Z, W);
    return {Turned.X, Turned.Y, Turned.Z};
}

FQuat FQuat::GetNormalized() const {
    const double Length = std::sqrt(X * X + Y * Y + Z * Z + W * W);
    return {X / Length, Y / Length, Z / Length, W / Length};
}

bool FQuat::Equals(const FQuat& B, double Tolerance) const {
    const double Sign = X * B.X + Y * B.Y + Z * B.Z + W * B.W < 0 ? -1 : 1;
    return FVector(X, Y, Z).Equals(FVector(B.X, B.Y, B.Z) * Sign, Tolerance) &&
           std::abs(W - B.W * Sign) <= Tolerance;
}

FQuat FRotator::Quaternion() const {
    const auto About = [](const FVector& Axis, double Degrees) {
        const double Half = Degrees * std::acos(-1.0) / 360;
        const FVector Part = Axis * std::sin(Half);
        return FQuat(Part.X, Part.Y, Part.Z, std::cos(Half));
    };
    return About({0, 0, 1}, Yaw) * About({0, 1, 0}, -Pitch) * About({1, 0, 0}, -Roll);
}
