//! Finding the convex pieces of two shapes that may meet.

use samestep_core::math::Vector;

use super::bvh::{Bvh, Path};
use super::convex::{Convex, Polytope};
use super::frame::{Bounds, Frame};
use super::gap::{Gap, is_ordered};
use super::narrow::{ONE, V};
use super::shape::{Placement, Shape};
use super::store::{Form, Geometry};
use super::surface::Surface;

/// Shapes whose origins are farther apart along an axis cannot meet, even at the end of a cast.
const OUT_OF_REACH: i64 = ONE << 18;

/// Two pieces, in the order that [`gap`](super::gap::gap) takes them.
pub(super) struct Pair<'a> {
    pub(super) a: &'a Convex<'a>,
    pub(super) b: &'a Convex<'a>,
    /// Where `a` is, from the first shape's position and along the world's axes.
    pub(super) frame: &'a Frame,
    pub(super) b_in_a: &'a Frame,
    /// Whether `a` is a piece of the second shape.
    pub(super) is_swapped: bool,
    /// Which part or triangle `a` is, and which `b` is.
    pub(super) parts: [u32; 2],
    /// What `a` belongs to, if it is a triangle.
    surface: Option<&'a Surface>,
}

/// How near the first shape must come to the second, as it moves `length` along `direction`.
#[derive(Clone, Copy)]
pub(super) struct Reach {
    pub(super) margin: i64,
    pub(super) direction: V,
    pub(super) length: i64,
}

/// It returns how much of the reach's length is still of interest.
type Visit<'v> = &'v mut dyn FnMut(&Pair<'_>) -> i64;

impl Reach {
    pub(super) fn still(margin: i64) -> Self {
        Self { margin, direction: V::ZERO, length: 0 }
    }

    fn reversed(self) -> Self {
        Self { direction: -self.direction, ..self }
    }

    /// Visits the items of a tree in `frame` that `bounds`, in the tree's space, may reach. The
    /// visitor is also given all that `bounds` passes through.
    fn search(
        &self,
        tree: &Bvh,
        frame: &Frame,
        bounds: Bounds,
        visit: &mut dyn FnMut(u32, &Bounds) -> i64,
    ) {
        let bounds = bounds.grown(V::splat(self.margin));
        if self.length == 0 {
            return tree.near(&bounds, |item| _ = visit(item, &bounds));
        }
        let (direction, length) = (frame.basis.unapply(self.direction), self.length);
        let swept = bounds.swept(direction * length);
        let path = Path { start: bounds.center(), half: bounds.half(), direction, length };
        tree.along(&path, |item| visit(item, &swept));
    }
}

impl Pair<'_> {
    /// The part or triangle of the second shape.
    pub(super) fn second_part(&self) -> u32 {
        self.parts[usize::from(!self.is_swapped)]
    }

    /// If the gap is at a hidden edge or corner of a triangle, the face to use instead.
    pub(super) fn face_instead(&self, gap: &Gap, b_in_a: &Frame) -> Option<usize> {
        let (Some(surface), Convex::Flat(Polytope::Triangle(triangle))) = (self.surface, self.a)
        else {
            return None;
        };
        let is_hidden = surface.hides(self.parts[0], triangle, gap.normal, self.b.radius() > 0);
        is_hidden.then(|| {
            let center = match self.b {
                Convex::Flat(Polytope::Hull(hull)) => b_in_a.apply(hull.mass.center),
                _ => b_in_a.origin,
            };
            usize::from(triangle.normal.wide_dot(center - triangle.corners[0]) < 0)
        })
    }
}

/// A convex piece with its frame and its number.
#[derive(Clone, Copy)]
struct Piece<'a>(&'a Convex<'a>, &'a Frame, u32);

#[inline]
fn visit_pieces(first: Piece<'_>, second: Piece<'_>, is_swapped: bool, visit: Visit<'_>) -> i64 {
    let (Piece(a, frame, part_a), Piece(b, at_b, part_b), is_swapped) =
        if is_ordered(first.0, second.0) {
            (first, second, is_swapped)
        } else {
            (second, first, !is_swapped)
        };
    let b_in_a = &match b {
        Convex::Round(round) if round.half == 0 => {
            Frame { origin: frame.unapply(at_b.origin), ..Frame::IDENTITY }
        }
        _ => frame.locate(at_b),
    };
    visit(&Pair { a, b, frame, b_in_a, is_swapped, parts: [part_a, part_b], surface: None })
}

/// `to` minus `from`, unless they are too far apart to matter.
#[inline]
pub(super) fn offset(from: Vector, to: Vector) -> Option<V> {
    Some(V::from(to - from)).filter(|offset| offset.largest() < OUT_OF_REACH)
}

impl Geometry {
    /// Visits the pairs of pieces that may be within reach. Two meshes have none.
    #[inline]
    pub(super) fn for_each_pair(
        &self,
        (a, at_a): (&Shape, &Placement),
        (b, at_b): (&Shape, &Placement),
        reach: Reach,
        visit: Visit<'_>,
    ) {
        let Some(offset) = offset(at_a.position, at_b.position) else { return };
        let a = (self.form(a), &Frame::new(V::ZERO, at_a.rotation));
        let b = (self.form(b), &Frame::new(offset, at_b.rotation));
        let is_swapped = matches!(a.0, Form::Surface(_));
        let ((form, frame), other, reach) =
            if is_swapped { (b, a, reach.reversed()) } else { (a, b, reach) };
        match form {
            Form::Convex(convex) => {
                self.against(Piece(&convex, frame, 0), other, reach, is_swapped, visit);
            }
            Form::Compound(compound) => {
                let bounds = other.0.bounds(&frame.locate(other.1));
                reach.reversed().search(&compound.tree, frame, bounds, &mut |part, _| {
                    let (shape, inner) = &compound.parts[part as usize];
                    let piece = Piece(&self.convex(shape), &frame.place(inner), part);
                    self.against(piece, other, reach, is_swapped, visit);
                    reach.length
                });
            }
            Form::Surface(_) => {}
        }
    }

    #[inline]
    fn against(
        &self,
        piece: Piece<'_>,
        (form, frame): (Form<'_>, &Frame),
        reach: Reach,
        is_swapped: bool,
        visit: Visit<'_>,
    ) {
        match form {
            Form::Convex(convex) => {
                _ = visit_pieces(piece, Piece(&convex, frame, 0), is_swapped, visit)
            }
            Form::Compound(compound) => {
                let bounds = piece.0.bounds(&frame.locate(piece.1));
                reach.search(&compound.tree, frame, bounds, &mut |part, _| {
                    let (shape, inner) = &compound.parts[part as usize];
                    let other = Piece(&self.convex(shape), &frame.place(inner), part);
                    visit_pieces(piece, other, is_swapped, visit)
                });
            }
            Form::Surface(surface) => {
                let (Piece(b, at_b, part), mut length) = (piece, reach.length);
                let b_in_a = &frame.locate(at_b);
                reach.search(&surface.tree, frame, b.bounds(b_in_a), &mut |item, swept| {
                    surface.in_leaf(item, |number| {
                        let corners = surface.corners(number);
                        if Bounds::of(corners).overlaps(swept) {
                            let triangle = surface.triangle(number, corners);
                            let a = &Convex::Flat(Polytope::Triangle(&triangle));
                            let (parts, is_swapped) = ([number, part], !is_swapped);
                            let surface = Some(surface);
                            length =
                                visit(&Pair { a, b, frame, b_in_a, is_swapped, parts, surface });
                        }
                    });
                    length
                });
            }
        }
    }
}
