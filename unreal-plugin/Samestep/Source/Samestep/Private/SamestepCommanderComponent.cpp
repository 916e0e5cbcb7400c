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

    /** None without a match, or without a viewport. */
    std::optional<ss::unreal::Pointer> PointerAt(FVector2D Pixel) const {
        FVector Eye(0, 0, 0), Direction(0, 0, 0);
        if (!*this || !Controller->DeprojectScreenPositionToWorld(
                          static_cast<float>(Pixel.X), static_cast<float>(Pixel.Y), Eye, Direction))
            return std::nullopt;
        return ss::unreal::Pointer{FFixedVector::FromCentimeters(Eye - Subsystem->GetOrigin()),
                                   FFixedVector::FromUnscaled(Direction)};
    }

    /** The local player's units whose feet are in a box on the screen. */
    std::vector<ss::Entity> UnitsIn(FVector2D Corner, FVector2D Opposite) const {
        const ss::Frame& Frame = *Subsystem->GetFrame();
        const ss::View View = *Subsystem->GetView();
        const int32 Own = Subsystem->GetLocalPlayer();
        std::vector<ss::Entity> Moving, Standing;
        for (const ss::Pose& Pose : Frame.poses()) {
            const ss::rts::UnitType* Type =
                Pose.owner == Own ? ss::unreal::type_of_unit(View, Frame, Pose.entity) : nullptr;
            FVector2D At(0, 0);
            if (Type &&
                Controller->ProjectWorldLocationToScreen(InLevel(Pose.current.position), At) &&
                (At.X - Corner.X) * (At.X - Opposite.X) <= 0 &&
                (At.Y - Corner.Y) * (At.Y - Opposite.Y) <= 0) {
                (Type->speed > 0 ? Moving : Standing).push_back(Pose.entity);
            }
        }
        return Moving.empty() ? Standing : Moving;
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
    std::vector<ss::Entity> Picked;
    if (FVector2D::Distance(Corner, Opposite) >= DragPixels) {
        Picked = Post.UnitsIn(Corner, Opposite);
    } else if (const ss::Pose* Pose = Post.Subsystem->GetFrame()->pose(GetUnitUnder(Opposite))) {
        if (Pose->owner == Post.Subsystem->GetLocalPlayer()) Picked.push_back(Pose->entity);
    }
    std::set<ss::Entity> Chosen(Selection.GetData(), Selection.GetData() + Selection.Num());
    for (const ss::Entity Unit : Picked) {
        if (Chosen.insert(Unit).second) Selection.Add(Unit);
    }
}

bool USamestepCommanderComponent::GetGroundUnder(FVector2D Pixel, FFixedVector& Point) const {
    const FCommandPost Post(*this);
    const auto Pointer = Post.PointerAt(Pixel);
    const std::optional<ss::Vector> Ground =
        Pointer ? ss::unreal::ground_under(*Post.Subsystem->GetView(), *Pointer) : std::nullopt;
    Point = Ground.value_or(ss::Vector());
    return Ground.has_value();
}

FSamestepEntity USamestepCommanderComponent::GetUnitUnder(FVector2D Pixel) const {
    const FCommandPost Post(*this);
    const auto Pointer = Post.PointerAt(Pixel);
    return Pointer ? ss::unreal::unit_under(*Post.Subsystem->GetView(), *Post.Subsystem->GetFrame(),
                                            *Pointer)
                   : ss::Entity();
}

std::optional<ss::rts::Order> USamestepCommanderComponent::OrderAt(FVector2D Target,
                                                                   FVector2D Towards) const {
    const FCommandPost Post(*this);
    const auto Pointer = Post.PointerAt(Target);
    if (!Pointer || Selection.IsEmpty()) return std::nullopt;
    const std::vector<ss::Entity> Units(Selection.GetData(), Selection.GetData() + Selection.Num());
    std::optional<ss::rts::Order> Order = ss::unreal::order_at(
        *Post.Subsystem->GetView(), *Post.Subsystem->GetFrame(),
        static_cast<ss::Player>(Post.Subsystem->GetLocalPlayer()), Units, *Pointer);
    if (!Order || Order->kind != ss::rts::OrderKind::move) return Order;
    if (!Formation.IsEmpty())
        Order->formation = ss::Ref<ss::rts::Formation>(SamestepStrings::ToUtf8(Formation));
    FFixedVector Ahead;
    if (FVector2D::Distance(Target, Towards) >= DragPixels && GetGroundUnder(Towards, Ahead))
        Order->facing = Ahead.Get().xy() - Order->point;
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
    if (!Order || Order->kind != ss::rts::OrderKind::move) return Places;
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
    if (bReadsMouse) ReadMouse();
    if (Announced == Selection) return;
    Announced = Selection;
    OnSelectionChanged.Broadcast(Announced);
}

void USamestepCommanderComponent::ReadMouse() {
    const APlayerController* Controller = FCommandPost(*this).Controller;
    if (!Controller || !Controller->IsLocalController()) return;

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
