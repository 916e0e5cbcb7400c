//! Level geometry from glTF and OBJ files. Their floats become fixed-point numbers as they are read.
#![allow(clippy::disallowed_types, reason = "the files hold floats, which are only converted")]

mod gltf;
mod obj;
mod polygon;

use std::ops::Range;

use samestep_core::config::suggestion;
use samestep_core::math::{Fixed, Quaternion, Vector};
use samestep_scenario::ScenarioError;

use crate::geometry::{CompoundPart, Level, MAX_MESH_TRIANGLES, Shape, ShapeError, ShapeKind};

/// The triangles of a glTF or OBJ file, by object.
///
/// Those files are right-handed and have Y up. Their X, Y and Z become our X, Z and Y, which is how
/// Unreal imports glTF, and mirrors nothing.
///
/// ```
/// use samestep_physics::{Level, Model, ShapeKind};
///
/// let model = Model::parse("floor.obj", b"v 0 0 0\nv 9 0 0\nv 9 0 9\nv 0 0 9\nf 1 2 3 4")?;
/// let floor = model.add_to(&mut Level::default(), ShapeKind::MESH)?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Model {
    points: Vec<Vector>,
    triangles: Vec<[u32; 3]>,
    /// The triangles of each named object, with those of the objects within it.
    objects: Vec<(String, Range<usize>)>,
    /// The first triangle of each run that belongs to one innermost object.
    pieces: Vec<usize>,
}

/// `None` for a number that is not finite, or too large to be a length.
fn fixed(number: f64) -> Option<Fixed> {
    (-1e9..=1e9).contains(&number).then(|| Fixed::from_f64(number))
}

impl Model {
    /// Reads a `.glb`, a `.gltf` with its buffers embedded, or an `.obj`. `path` gives the format,
    /// and names the file in errors.
    pub fn parse(path: &str, bytes: &[u8]) -> Result<Self, ScenarioError> {
        let refuse = |cause| ScenarioError::new(path, "", 1, 1, cause);
        let mut model = match &*path.rsplit('.').next().unwrap_or("").to_ascii_lowercase() {
            "glb" | "gltf" => gltf::parse(path, bytes)?,
            "obj" => obj::parse(path, bytes)?,
            _ => return Err(refuse("a model must be a .glb, .gltf or .obj file")),
        };
        if model.triangles.is_empty() {
            return Err(refuse("the model has no faces"));
        }
        model.points.iter_mut().for_each(|it| *it = Vector::new(it.x, it.z, it.y));
        Ok(model)
    }

    /// Refuses to grow by more than a mesh can have.
    fn require_room(&self, points: usize, triangles: usize) -> Result<(), String> {
        let sizes = [
            ("points", self.points.len(), points, 3),
            ("triangles", self.triangles.len(), triangles, 1),
        ];
        sizes.into_iter().try_for_each(|(what, had, more, each)| {
            let most = MAX_MESH_TRIANGLES * each;
            let fits = had.saturating_add(more) <= most;
            if fits { Ok(()) } else { Err(format!("the model is over the limit of {most} {what}")) }
        })
    }

    /// The names of its objects: the nodes of a glTF, or the objects and groups of an OBJ.
    pub fn objects(&self) -> impl Iterator<Item = &str> {
        self.objects.iter().filter(|(_, faces)| !faces.is_empty()).map(|(name, _)| &**name)
    }

    /// The objects of this name and all within them, where they stand in the file.
    pub fn only(&self, name: &str) -> Result<Self, ShapeError> {
        let mut chosen: Vec<_> =
            self.objects.iter().filter(|it| it.0 == name).map(|it| it.1.clone()).collect();
        chosen.sort_by_key(|faces| faces.start);
        let (mut part, mut done) = (Self { points: self.points.clone(), ..Self::default() }, 0);
        for faces in chosen {
            let faces = faces.start.max(done)..faces.end.max(done);
            let [first, last] =
                [faces.start, faces.end].map(|n| self.pieces.partition_point(|&it| it < n));
            let offset = part.triangles.len();
            part.pieces.extend(self.pieces[first..last].iter().map(|it| it - faces.start + offset));
            done = faces.end;
            part.triangles.extend(&self.triangles[faces]);
        }
        if part.triangles.is_empty() {
            let hint = suggestion(name, self.objects());
            return Err(ShapeError(format!("the model has no object `{name}` with faces{hint}")));
        }
        Ok(part)
    }

    /// With each length multiplied: by 0.01 for a file in centimetres.
    pub fn scaled(mut self, factor: Fixed) -> Self {
        self.points.iter_mut().for_each(|point| *point *= factor);
        self
    }

    /// Stands upright a model whose file has Z up. The file's X, Y and Z become our X, −Y and Z.
    pub fn with_z_up(mut self) -> Self {
        self.points.iter_mut().for_each(|it| *it = Vector::new(it.x, -it.z, it.y));
        self
    }

    /// The points that some of its triangles use, and those triangles with the new numbers.
    fn compact(&self, triangles: &[[u32; 3]]) -> (Vec<Vector>, Vec<[u32; 3]>) {
        // A file repeats a point for each normal that it has, which would swell the set-up.
        let at = |corner: u32| bytemuck::cast::<_, [i64; 3]>(self.points[corner as usize]);
        let mut used: Vec<_> = triangles.as_flattened().iter().map(|&corner| at(corner)).collect();
        used.sort_unstable();
        used.dedup();
        let number = |corner| used.partition_point(|&other| other < at(corner)) as u32;
        let triangles = triangles.iter().map(|triangle| triangle.map(number)).collect();
        (used.into_iter().map(bytemuck::cast).collect(), triangles)
    }

    /// What an error calls the piece that has this number and first triangle.
    fn piece_name(&self, number: usize, triangle: usize) -> String {
        let around = self.objects.iter().filter(|it| !it.0.is_empty() && it.1.contains(&triangle));
        match around.min_by_key(|it| it.1.len()) {
            Some((name, _)) => format!("object `{}`", name.escape_debug()),
            None => format!("part {}", number + 1),
        }
    }

    /// Adds it as a mesh, as one hull, or as a compound with a hull for each object.
    pub fn add_to(&self, level: &mut Level, kind: ShapeKind) -> Result<Shape, ShapeError> {
        match kind {
            ShapeKind::MESH => {
                let (points, triangles) = self.compact(&self.triangles);
                level.add_mesh(&points, &triangles)
            }
            ShapeKind::HULL => level.add_hull(&self.compact(&self.triangles).0),
            ShapeKind::COMPOUND => {
                let ends = self.pieces.iter().copied().skip(1).chain([self.triangles.len()]);
                let pieces = self.pieces.iter().zip(ends).filter(|&(&start, end)| start < end);
                let part = |(number, (&start, end)): (usize, (&usize, usize))| {
                    let hull = level.add_hull(&self.compact(&self.triangles[start..end]).0);
                    let hull = hull.map_err(|error| {
                        ShapeError(format!("{}: {error}", self.piece_name(number, start)))
                    })?;
                    Ok(CompoundPart::new(hull, Vector::ZERO, Quaternion::IDENTITY))
                };
                let parts = pieces.enumerate().map(part).collect::<Result<Vec<_>, ShapeError>>()?;
                level.add_compound(&parts)
            }
            _ => Err(ShapeError("a model can be a mesh, a hull or a compound".into())),
        }
    }
}
