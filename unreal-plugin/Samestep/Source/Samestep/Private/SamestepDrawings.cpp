// Shows a game's debug drawings with the engine's debug lines.
#include <algorithm>

#include "DrawDebugHelpers.h"
#include "Portable/text.hpp"
#include "SamestepSession.h"
#include "SamestepStrings.h"
#include "SamestepSubsystem.h"

namespace {

void DrawForOneFrame(const UWorld* World, const FVector& Origin, const ss::DrawnShape& Shape) {
    const FColor Color(static_cast<uint8>(Shape.color >> 16), static_cast<uint8>(Shape.color >> 8),
                       static_cast<uint8>(Shape.color));
    const FVector At = Origin + FFixedVector(Shape.position).ToCentimeters();
    const float Radius = Shape.radius.to_f32() * 100;
    switch (Shape.kind) {
        case ss::DrawnShape::Kind::line:
            return DrawDebugLine(World, At, Origin + FFixedVector(Shape.end).ToCentimeters(),
                                 Color);
        case ss::DrawnShape::Kind::circle:
            return DrawDebugCircle(World, At, Radius, 32, Color, false, -1, 0, 0, FVector(1, 0, 0),
                                   FVector(0, 1, 0), false);
        case ss::DrawnShape::Kind::sphere:
            return DrawDebugSphere(World, At, Radius, 12, Color);
        case ss::DrawnShape::Kind::box:
            return DrawDebugBox(World, At, FFixedVector(Shape.half_size).ToCentimeters(),
                                FFixedQuaternion(Shape.rotation).ToQuat(), Color);
        case ss::DrawnShape::Kind::label:
            return DrawDebugString(World, At, SamestepStrings::FromUtf8(Shape.text), nullptr, Color,
                                   0);
    }
}

}  // namespace

bool USamestepSubsystem::ShowDrawing(const FString& Id, bool bIsShown) {
    const std::string Name = SamestepStrings::ToUtf8(Id);
    ShownDrawings.erase(std::remove(ShownDrawings.begin(), ShownDrawings.end(), Name),
                        ShownDrawings.end());
    if (!bIsShown) return true;
    if (!RequireMatch()) return false;
    const std::vector<std::string_view> Known = Session->Definition.drawings();
    if (std::find(Known.begin(), Known.end(), Name) == Known.end()) {
        return Report({SS_ABSENT, "the game has no drawing `" + Name + "`" +
                                      ss::unreal::suggestion(Name, {Known.begin(), Known.end()})});
    }
    ShownDrawings.push_back(Name);
    return true;
}

void USamestepSubsystem::ShowDrawings() {
    for (auto Id = ShownDrawings.begin(); GetFrame() && Id != ShownDrawings.end();) {
        const ss::Result<ss::Drawing> Drawn = Session->Match->draw(Id->c_str());
        // One that fails would fill the log.
        if (!Report(Drawn.error())) {
            Id = ShownDrawings.erase(Id);
            continue;
        }
        for (const ss::DrawnShape& Shape : Drawn->shapes())
            DrawForOneFrame(GetWorld(), Origin, Shape);
        ++Id;
    }
}
