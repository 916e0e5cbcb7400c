#include "SamestepCommanderComponent.h"

#include <set>

#include "Engine/World.h"
#include "GameFramework/PlayerController.h"
#include "InputCoreTypes.h"
#include "Portable/pointing.hpp"
#include "SamestepStrings.h"
#include "SamestepSubsystem.h"

namespace {

/** A shorter drag is a click. */
constexpr double DragPixels = 6;

/** What a commander needs in order to act. It is false until there is a match. */
struct FCommandPost {
    explicit FCommandPost(const UActorComponent& Component)
        : Controller(Cast<APlayerController>(Component.GetOwner())),
          Subsystem(UWorld::GetSubsystem<USamestepSubsystem>(Component.GetWorld())) {}
    explicit operator bool() const { return Controller && Subsystem && Subsystem->GetFrame(); }

    ss::unreal::Pointer PointerAt(FVector2D Pixel) const {
        FVector Eye(0, 0, 0), Direction(0, 0, 1);
        Controller->DeprojectScreenPositionToWorld(static_cast<float>(Pixel.X),
                                                   static_cast<float>(Pixel.Y), Eye, Direction);
        return {FFixedVector::FromCentimeters(Eye - Subsystem->GetOrigin()),
                FFixedVector::FromUnscaled(Direction)};
    }

    FVector InLevel(ss::Vector Point) const {
        return Subsystem->GetOrigin() + FFixedVector(Point).ToCentimeters();
    }

    const APlayerController* Controller;
    USamestepSubsystem* Subsystem;
};

}  // namespace

void USamestepCommanderComponent::SelectInBox(FVector2D Corner, FVector2D Opposite,
                                              bool bAddToSelection) {
    if (!bAddToSelection) Selection.Reset();
    const FCommandPost Post(*this);
    if (!Post) return;
    const ss::Frame& Frame = *Post.Subsystem->GetFrame();
    const bool bIsClick = FVector2D::Distance(Corner, Opposite) < DragPixels;
    const ss::Entity Clicked = bIsClick ? ss::unreal::unit_under(*Post.Subsystem->GetView(), Frame,
                                                                 Post.PointerAt(Opposite))
                                        : ss::Entity();
    std::set<ss::Entity> Chosen(Selection.GetData(), Selection.GetData() + Selection.Num());
    for (const ss::Pose& Pose : Frame.poses()) {
        if (Pose.owner != Post.Subsystem->GetLocalPlayer() ||
            !Frame.get<ss::rts::Unit>(Pose.entity))
            continue;
        FVector2D At(0, 0);
        const bool bIsInBox = !bIsClick &&
                              Post.Controller->ProjectWorldLocationToScreen(
                                  Post.InLevel(Pose.current.position), At) &&
                              (At.X - Corner.X) * (At.X - Opposite.X) <= 0 &&
                              (At.Y - Corner.Y) * (At.Y - Opposite.Y) <= 0;
        if ((bIsInBox || Pose.entity == Clicked) && Chosen.insert(Pose.entity).second)
            Selection.Add(Pose.entity);
    }
}

std::optional<ss::rts::Order> USamestepCommanderComponent::OrderAt(FVector2D Target,
                                                                   FVector2D Towards) const {
    const FCommandPost Post(*this);
    if (!Post || Selection.IsEmpty()) return std::nullopt;
    const ss::View View = *Post.Subsystem->GetView();
    const auto Seat = static_cast<ss::Player>(Post.Subsystem->GetLocalPlayer());
    std::optional<ss::rts::Order> Order =
        ss::unreal::order_at(View, *Post.Subsystem->GetFrame(), Seat, Post.PointerAt(Target));
    if (!Order || Order->kind != ss::rts::OrderKind::move) return Order;
    if (!Formation.IsEmpty())
        Order->formation = ss::Ref<ss::rts::Formation>(SamestepStrings::ToUtf8(Formation));
    const std::optional<ss::Vector> Ahead = ss::unreal::ground_under(View, Post.PointerAt(Towards));
    if (Ahead && FVector2D::Distance(Target, Towards) >= DragPixels)
        Order->facing = Ahead->xy() - Order->point;
    return Order;
}

bool USamestepCommanderComponent::GiveOrder(FVector2D Target, FVector2D Towards, bool bQueue) {
    const std::optional<ss::rts::Order> Order = OrderAt(Target, Towards);
    USamestepSubsystem* Subsystem = FCommandPost(*this).Subsystem;
    return Order &&
           (Formation.IsEmpty() || Subsystem->RequireRow(TEXT("rts.formations"), Formation)) &&
           Subsystem->Submit(bQueue ? Order->queued() : *Order, Selection) >= 0;
}

TArray<FVector> USamestepCommanderComponent::PreviewPlaces(FVector2D Target,
                                                           FVector2D Towards) const {
    TArray<FVector> Places;
    const std::optional<ss::rts::Order> Order = OrderAt(Target, Towards);
    if (!Order) return Places;
    const FCommandPost Post(*this);
    const ss::View View = *Post.Subsystem->GetView();
    const std::vector<ss::Entity> Units(Selection.GetData(), Selection.GetData() + Selection.Num());
    for (const std::optional<ss::Vector2>& Place : ss::rts::preview_places(View, Units, *Order)) {
        if (Place) Places.Add(Post.InLevel(Place->with_z(ss::rts::ground_height(View, *Place))));
    }
    return Places;
}

bool USamestepCommanderComponent::GetDraggedBox(FVector2D& Corner, FVector2D& Opposite) const {
    Corner = LeftFrom.value_or(Mouse);
    Opposite = Mouse;
    return FVector2D::Distance(Corner, Opposite) >= DragPixels;
}

void USamestepCommanderComponent::Present(USamestepSubsystem& Subsystem, bool bIsNewFrame) {
    const ss::Frame* Frame = Subsystem.GetFrame();
    if (bIsNewFrame)
        Selection.RemoveAll([Frame](FSamestepEntity Unit) { return !Frame || !Frame->pose(Unit); });
    const APlayerController* Controller = FCommandPost(*this).Controller;
    if (!bReadsMouse || !Controller || !Controller->IsLocalController()) return;

    if (float X = 0, Y = 0; Controller->GetMousePosition(X, Y)) Mouse = FVector2D(X, Y);
    const bool bShift = Controller->IsInputKeyDown(EKeys::LeftShift) ||
                        Controller->IsInputKeyDown(EKeys::RightShift);
    if (Controller->WasInputKeyJustPressed(EKeys::LeftMouseButton)) LeftFrom = Mouse;
    if (Controller->WasInputKeyJustPressed(EKeys::RightMouseButton)) RightFrom = Mouse;
    if (LeftFrom && !Controller->IsInputKeyDown(EKeys::LeftMouseButton)) {
        SelectInBox(*std::exchange(LeftFrom, std::nullopt), Mouse, bShift);
    }
    if (RightFrom && !Controller->IsInputKeyDown(EKeys::RightMouseButton)) {
        GiveOrder(*std::exchange(RightFrom, std::nullopt), Mouse, bShift);
    }
    Preview = RightFrom ? PreviewPlaces(*RightFrom, Mouse) : TArray<FVector>();
}
