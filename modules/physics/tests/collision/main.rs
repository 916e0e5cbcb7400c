//! Shapes, queries and characters.

mod characters;
mod manifolds;
mod models;
mod peer;
mod platforms;
mod queries;
mod roaming;
mod scenes;
mod shapes;
mod yard;
