// In place of the header that Samestep.AddTo writes.
#pragma once
#define SAMESTEP_SOURCE_DIGEST "digest"
