//! Fixed-point numbers, geometry and random numbers.
