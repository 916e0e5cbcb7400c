//! Meshes and height fields: triangles in a tree, which know their neighbours.

use samestep_core::math::{Fixed, Vector, Vector2};

use super::bvh::Bvh;
use super::convex::{Polytope, Triangle, best, leans};
use super::frame::Bounds;
use super::narrow::{ONE, V};
use super::shape::{MAX_LEVEL_REACH, MIN_SHAPE_SIZE, ShapeError, require};

/// A special height that makes a hole: the triangles around its point are left out.
pub const HOLE: Fixed = Fixed::MIN;

/// The sine above which a neighbour rises in front of a contact: 0.014°.
const RISING: i64 = ONE >> 12;
/// The sine below which a normal is perpendicular to an edge: 0.9°.
const SQUARE: i64 = ONE >> 6;
/// A leaf of a height field's tree is a square of this many cells a side.
const BLOCK: u32 = 2;

pub(crate) struct Surface {
    pub(crate) tree: Bvh,
    form: Form,
}

enum Form {
    Mesh(Mesh),
    Field(Field),
}

struct Mesh {
    points: Vec<V>,
    /// Points at one place have become one.
    triangles: Vec<[u32; 3]>,
    normals: Vec<V>,
    /// Where each point's triangles start in `fans`.
    fan_starts: Vec<u32>,
    fans: Vec<u32>,
}

/// The cell whose lowest corner is point `n` has the triangles `2n` and `2n + 1`.
struct Field {
    heights: Vec<Fixed>,
    columns: u32,
    rows: u32,
    cell: Vector2,
}

impl Field {
    fn point(&self, index: u32) -> V {
        let along = |cell: Fixed, count: u32| cell.raw() * i64::from(count);
        let (x, y) = (index % self.columns, index / self.columns);
        V::new(along(self.cell.x, x), along(self.cell.y, y), self.heights[index as usize].raw())
    }

    fn corners(&self, triangle: u32) -> [u32; 3] {
        let (low, up) = (triangle / 2, triangle / 2 + self.columns);
        if triangle.is_multiple_of(2) { [low, low + 1, up + 1] } else { [low, up + 1, up] }
    }

    /// The triangles of the cells from `low` up to but excluding `high`.
    fn within(&self, low: [u32; 2], high: [u32; 2], mut visit: impl FnMut(u32)) {
        for y in low[1]..high[1].min(self.rows - 1) {
            let row = y * self.columns;
            for triangle in 2 * (row + low[0])..2 * (row + high[0].min(self.columns - 1)) {
                if self.corners(triangle).iter().all(|&at| self.heights[at as usize] != HOLE) {
                    visit(triangle);
                }
            }
        }
    }

    fn blocks_across(&self) -> u32 {
        (self.columns - 1).div_ceil(BLOCK)
    }

    fn in_block(&self, block: u32, visit: impl FnMut(u32)) {
        let low = [block % self.blocks_across() * BLOCK, block / self.blocks_across() * BLOCK];
        self.within(low, low.map(|cell| cell + BLOCK), visit);
    }
}

/// Refuses a mesh that names a missing point, reaches too far or has no area.
pub(crate) fn check_mesh(points: &[Vector], triangles: &[[u32; 3]]) -> Result<(), ShapeError> {
    let reach = |point: &Vector| Fixed::from_raw(V::from(*point).largest());
    if let Some(far) = points.iter().position(|point| reach(point) > MAX_LEVEL_REACH) {
        let what = format!("the largest coordinate of the mesh's point {far}");
        require(&what, reach(&points[far]), Fixed::ZERO, MAX_LEVEL_REACH)?;
    }
    let mut has_area = false;
    for (number, triangle) in triangles.iter().enumerate() {
        if let Some(missing) = triangle.iter().find(|&&corner| corner as usize >= points.len()) {
            let count = points.len();
            let cause = format!("triangle {number} has point {missing}, but the mesh has {count}");
            return Err(ShapeError(cause));
        }
        has_area = has_area || normal(triangle.map(|at| points[at as usize].into())) != V::ZERO;
    }
    if has_area { Ok(()) } else { Err(ShapeError("a mesh needs a triangle with an area".into())) }
}

pub(crate) fn check_field(
    heights: &[Fixed],
    columns: u32,
    cell: Vector2,
) -> Result<(), ShapeError> {
    let count = heights.len();
    if columns < 2 || !count.is_multiple_of(columns as usize) || count / (columns as usize) < 2 {
        return Err(ShapeError(format!(
            "{count} heights in rows of {columns} are not a whole grid of at least 2 by 2"
        )));
    }
    for (side, points) in [(cell.x, columns as usize), (cell.y, count / columns as usize)] {
        require("a side of the height field's cells", side, MIN_SHAPE_SIZE, MAX_LEVEL_REACH)?;
        let length = side * i32::try_from(points - 1).unwrap_or(i32::MAX);
        require("a side of the height field", length, MIN_SHAPE_SIZE, MAX_LEVEL_REACH)?;
    }
    let columns = columns as usize;
    let is_solid = |low: usize| {
        let [a, b, c, d] = [0, 1, columns, columns + 1].map(|step| heights[low + step] != HOLE);
        a && d && (b || c)
    };
    if !(0..count - columns).any(|low| (low + 1) % columns != 0 && is_solid(low)) {
        return Err(ShapeError("the height field has nothing but holes".into()));
    }
    match heights.iter().position(|&height| height != HOLE && height.abs() > MAX_LEVEL_REACH) {
        Some(n) => require(&format!("height {n}"), heights[n], -MAX_LEVEL_REACH, MAX_LEVEL_REACH),
        None => Ok(()),
    }
}

#[inline]
fn normal([a, b, c]: [V; 3]) -> V {
    (b - a).cross_direction(c - a).normalized()
}

impl Surface {
    pub(crate) fn mesh(points: &[Vector], triangles: &[[u32; 3]]) -> Result<Self, ShapeError> {
        check_mesh(points, triangles)?;
        let mut welded: Vec<V> = points.iter().map(|&point| point.into()).collect();
        welded.sort_unstable();
        welded.dedup();
        let find = |&point: &Vector| welded.partition_point(|&other| other < point.into()) as u32;
        let numbers: Vec<_> = points.iter().map(find).collect();
        let triangles: Vec<_> = triangles.iter().map(|t| t.map(|n| numbers[n as usize])).collect();
        let (mut normals, mut boxes, mut uses) = (Vec::new(), Vec::new(), Vec::new());
        for (triangle, number) in triangles.iter().zip(0_u32..) {
            let corners = triangle.map(|corner| welded[corner as usize]);
            let normal = normal(corners);
            normals.push(normal);
            boxes.push(if normal == V::ZERO { Bounds::EMPTY } else { Bounds::of(corners) });
            uses.extend(triangle.iter().filter(|_| normal != V::ZERO).map(|&at| (at, number)));
        }
        uses.sort_unstable();
        let start = |point: usize| uses.partition_point(|&(at, _)| (at as usize) < point) as u32;
        let fan_starts = (0..=welded.len()).map(start).collect();
        let fans = uses.iter().map(|&(_, triangle)| triangle).collect();
        let mesh = Mesh { points: welded, triangles, normals, fan_starts, fans };
        Ok(Self { tree: Bvh::new(&boxes), form: Form::Mesh(mesh) })
    }

    pub(crate) fn field(
        heights: &[Fixed],
        columns: u32,
        cell: Vector2,
    ) -> Result<Self, ShapeError> {
        check_field(heights, columns, cell)?;
        let rows = heights.len() as u32 / columns;
        let field = Field { heights: heights.to_vec(), columns, rows, cell };
        let boxes = (0..field.blocks_across() * (rows - 1).div_ceil(BLOCK)).map(|block| {
            let mut bounds = Bounds::EMPTY;
            field.in_block(block, |triangle| {
                bounds = bounds.union(Bounds::of(field.corners(triangle).map(|n| field.point(n))));
            });
            bounds
        });
        Ok(Self { tree: Bvh::new(&boxes.collect::<Vec<_>>()), form: Form::Field(field) })
    }

    #[inline]
    fn point(&self, index: u32) -> V {
        match &self.form {
            Form::Mesh(mesh) => mesh.points[index as usize],
            Form::Field(field) => field.point(index),
        }
    }

    #[inline]
    fn indices(&self, triangle: u32) -> [u32; 3] {
        match &self.form {
            Form::Mesh(mesh) => mesh.triangles[triangle as usize],
            Form::Field(field) => field.corners(triangle),
        }
    }

    #[inline]
    pub(crate) fn corners(&self, triangle: u32) -> [V; 3] {
        let [a, b, c] = self.indices(triangle);
        [self.point(a), self.point(b), self.point(c)]
    }

    #[inline]
    pub(crate) fn triangle(&self, triangle: u32, corners: [V; 3]) -> Triangle {
        let normal = match &self.form {
            Form::Mesh(mesh) => mesh.normals[triangle as usize],
            Form::Field(_) => normal(corners),
        };
        Triangle { corners, normal }
    }

    /// Visits the triangles of one of the tree's items.
    #[inline]
    pub(crate) fn in_leaf(&self, item: u32, mut visit: impl FnMut(u32)) {
        match &self.form {
            Form::Mesh(_) => visit(item),
            Form::Field(field) => field.in_block(item, visit),
        }
    }

    /// Visits the corners of each triangle that has this point.
    fn around(&self, point: u32, mut visit: impl FnMut([u32; 3])) {
        match &self.form {
            Form::Mesh(mesh) => {
                let [start, end] = [point, point + 1].map(|n| mesh.fan_starts[n as usize] as usize);
                mesh.fans[start..end].iter().for_each(|&n| visit(mesh.triangles[n as usize]));
            }
            Form::Field(field) => {
                let at = [point % field.columns, point / field.columns];
                field.within(at.map(|n| n.saturating_sub(1)), at.map(|n| n + 1), |triangle| {
                    let corners = field.corners(triangle);
                    if corners.contains(&point) {
                        visit(corners);
                    }
                });
            }
        }
    }

    /// Whether a neighbour hides the edge or corner of a triangle that lies farthest along a
    /// contact's normal. A contact there would be a ghost: a bump on a surface that has none.
    pub(crate) fn hides(
        &self,
        number: u32,
        triangle: &Triangle,
        normal: V,
        is_round: bool,
    ) -> bool {
        if (normal - triangle.normal).largest() < RISING
            || (normal + triangle.normal).largest() < RISING
        {
            return false;
        }
        let (indices, corners) = (self.indices(number), triangle.corners);
        let top = usize::from(Polytope::Triangle(triangle).support(normal));
        let towards = |step: usize| (corners[(top + step) % 3] - corners[top]).normalized();
        let edges = [towards(1), towards(2)];
        let (nth, rise) = best(2, |nth| normal.dot(edges[nth]));
        let next = (top + 1 + nth) % 3;
        // A round shape's normal is exactly perpendicular to the edge that it touches, but a face's
        // is not.
        let edge = (-rise < if is_round { RISING } else { SQUARE }).then_some(edges[nth]);
        let mut is_hidden = false;
        self.around(indices[top], |neighbour| {
            if is_hidden || edge.is_some() && !neighbour.contains(&indices[next]) {
                return;
            }
            for corner in neighbour {
                if corner != indices[top] && (edge.is_none() || corner != indices[next]) {
                    let away = self.point(corner) - corners[top];
                    let away = edge.map_or(away, |edge| away - edge * edge.dot(away));
                    is_hidden |= leans(away, normal, RISING);
                }
            }
        });
        is_hidden
    }
}
