//! Builds and runs the C and C++ tests and examples.
