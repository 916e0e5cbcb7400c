//! Builds and runs the C and C++ tests and examples. As one test program, they keep every core busy.

mod arena;
mod compile_fail;
mod frontier;
mod gallery;
mod game;
mod headers;
mod hello;
mod lockstep;
mod maths;
mod modules;
mod orders;
mod physics;
mod quic;
mod reflection;
mod rts;
mod saving;
mod tools_bridge;
