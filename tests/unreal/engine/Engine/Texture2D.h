#pragma once

#include "RHI.h"
#include "UObject/Object.h"

enum EPixelFormat { PF_G8 };
enum TextureAddress { TA_Wrap, TA_Clamp };

class ENGINE_API UTexture2D : public UObject {
    STAND_IN_CLASS(UTexture2D, UObject)
    static UTexture2D* CreateTransient(int32 InSizeX, int32 InSizeY, EPixelFormat /*InFormat*/) {
        UTexture2D* Made = NewObject<UTexture2D>();
        Made->StandInSize = {InSizeX, InSizeY};
        return Made;
    }
    int32 GetSizeX() const { return StandInSize.first; }
    int32 GetSizeY() const { return StandInSize.second; }
    void UpdateResource() { StandInResource = this; }
    const void* GetResource() const { return StandInResource; }
    /** Only all of it. */
    void UpdateTextureRegions(
        int32 /*MipIndex*/, uint32 /*NumRegions*/, const FUpdateTextureRegion2D* Regions,
        uint32 SrcPitch, uint32 SrcBpp, uint8* SrcData,
        const TFunction<void(uint8*, const FUpdateTextureRegion2D*)>& DataCleanupFunc) {
        EXPECT(SrcPitch == Regions->Width * SrcBpp && std::cmp_equal(Regions->Height, GetSizeY()));
        StandInTexels.assign(SrcData, SrcData + size_t{SrcPitch} * Regions->Height);
        DataCleanupFunc(SrcData, Regions);
    }

    uint8 SRGB : 1 = 1;
    TEnumAsByte<TextureAddress> AddressX = TA_Wrap, AddressY = TA_Wrap;

    std::pair<int32, int32> StandInSize;
    const void* StandInResource = nullptr;
    std::vector<uint8> StandInTexels;
};
