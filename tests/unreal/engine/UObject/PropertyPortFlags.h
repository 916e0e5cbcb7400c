#pragma once

enum EPropertyPortFlags { PPF_None };
