#include "SamestepWalkGrid.h"

#include <cmath>

#include "CollisionQueryParams.h"
#include "CollisionShape.h"
#include "Engine/HitResult.h"
#include "Engine/World.h"
#include "PhysicalMaterials/PhysicalMaterial.h"
#include "Portable/lobby.hpp"
#include "SamestepLevel.h"
#include "SamestepStrings.h"

namespace {

constexpr double CellCentimeters = 100;
constexpr int32 MostCellsOnASide = 4096;

struct FProbedCell {
    char Letter;
    /** Above the origin, in centimetres. */
    double Floor;
    bool bHasFloor;
};

char LetterOfFloor(const ASamestepGridBaker& Baker, const FHitResult& Hit) {
    for (const FSamestepSurface& Surface : Baker.Surfaces) {
        if ((Surface.Material && Surface.Material == Hit.PhysMaterial.Get()) ||
            (Hit.GetActor() && Hit.GetActor()->ActorHasTag(Surface.Tag))) {
            return SamestepStrings::ToUtf8(Surface.Letter)[0];
        }
    }
    return '.';
}

FProbedCell ProbeCell(const ASamestepGridBaker& Baker, const FVector& Origin, int32 X, int32 Y) {
    const UWorld* World = Baker.GetWorld();
    const auto At = [&](double Z) {
        return Origin + FVector((X + 0.5) * CellCentimeters, (Y + 0.5) * CellCentimeters, Z);
    };
    FHitResult Hit;
    FCollisionQueryParams Query;
    Query.bReturnPhysicalMaterial = true;
    const bool bHasFloor = World->LineTraceSingleByChannel(
        Hit, At(Baker.HillHeight + Baker.StepHeight), At(-Baker.StepHeight), Baker.Channel, Query);
    const double Floor =
        bHasFloor ? FMath::Clamp(Hit.ImpactPoint.Z - Origin.Z, 0.0, Baker.HillHeight) : 0;
    // A little narrower than the cell, so that a wall on its edge leaves it free.
    const double Reach = CellCentimeters / 2 - 1;
    const FCollisionShape Room =
        FCollisionShape::MakeBox(FVector(Reach, Reach, Baker.Headroom / 2));
    // On a slope the ground itself rises beside the middle of the cell.
    const double Clearance = Baker.HillHeight > 0 ? Baker.CliffHeight : Baker.StepHeight;
    if (World->OverlapBlockingTestByChannel(At(Floor + Clearance + Baker.Headroom / 2),
                                            FQuat::Identity, Baker.Channel, Room)) {
        return {'@', Floor, bHasFloor};
    }
    return {bHasFloor ? LetterOfFloor(Baker, Hit) : 'W', Floor, bHasFloor};
}

// The upper cell becomes the wall, so that a roof is an island and a thin wall takes only its own.
void MarkCliffs(std::vector<FProbedCell>& Cells, size_t Columns, double CliffHeight) {
    const auto Compare = [CliffHeight](FProbedCell& A, FProbedCell& B) {
        if (!A.bHasFloor || !B.bHasFloor || std::abs(A.Floor - B.Floor) <= CliffHeight) return;
        (A.Floor > B.Floor ? A : B).Letter = '@';
    };
    for (size_t Cell = 0; Cell != Cells.size(); ++Cell) {
        if (Cell % Columns != 0) Compare(Cells[Cell], Cells[Cell - 1]);
        if (Cell >= Columns) Compare(Cells[Cell], Cells[Cell - Columns]);
    }
}

}  // namespace

ASamestepGridBaker::ASamestepGridBaker() { bIsEditorOnlyActor = true; }

void ASamestepGridBaker::Bake() {
    if (!Grid || Width < 1 || Height < 1 || Width > MostCellsOnASide || Height > MostCellsOnASide) {
        UE_LOG(LogSamestep, Error, TEXT("Baking needs a Grid asset, and 1 to %d cells a side"),
               MostCellsOnASide);
        return;
    }
    for (const FSamestepSurface& Surface : Surfaces) {
        if (SamestepStrings::ToUtf8(Surface.Letter).size() == 1) continue;
        UE_LOG(LogSamestep, Error, TEXT("A surface needs one ASCII letter, not \"%s\""),
               *Surface.Letter);
        return;
    }
    const FVector Origin = ASamestepOrigin::Find(*GetWorld());
    std::vector<FProbedCell> Probed;
    for (int32 Y = 0; Y < Height; ++Y) {
        for (int32 X = 0; X < Width; ++X) Probed.push_back(ProbeCell(*this, Origin, X, Y));
    }
    MarkCliffs(Probed, static_cast<size_t>(Width), CliffHeight);

    Grid->Modify();
    Grid->Width = Width;
    Grid->Height = Height;
    Grid->Metres = FFixedPoint::FromDouble(HillHeight / 100);
    Grid->Cells.Reset(Width * Height);
    Grid->Levels.Reset();
    std::string Letters(ss::unreal::terrain_letters);
    int32 Walkable = 0;
    for (const FProbedCell& Cell : Probed) {
        if (Letters.find(Cell.Letter) == std::string::npos) Letters += Cell.Letter;
        Grid->Cells.Add(static_cast<uint8>(Letters.find(Cell.Letter)));
        if (HillHeight > 0)
            Grid->Levels.Add(static_cast<uint16>(std::lround(Cell.Floor / HillHeight * 65535)));
        if (std::string_view("WT@").find(Cell.Letter) == std::string_view::npos) ++Walkable;
    }
    Grid->OwnLetters =
        SamestepStrings::FromUtf8(Letters.substr(ss::unreal::terrain_letters.size()));
    UE_LOG(LogSamestep, Display, TEXT("Baked %d cells, of which %d are walkable"), Width * Height,
           Walkable);
}
