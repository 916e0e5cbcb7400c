// Calls Samestep and another Rust static library.
#include <samestep.h>

bool neighbour_catches_a_panic(void);

int main(void) {
    const int64_t one = INT64_C(1) << 32;
    return ss_fixed_sqrt(9 * one) == 3 * one && neighbour_catches_a_panic() ? 0 : 1;
}
