#pragma once

struct FSlateFontInfo {};

struct IDetailLayoutBuilder {
    static FSlateFontInfo GetDetailFont() { return {}; }
};
