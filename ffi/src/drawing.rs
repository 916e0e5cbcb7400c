//! Debug drawings: declaring them, drawing in them, and fetching their shapes.

use std::ffi::{CString, c_char, c_void};
use std::mem::MaybeUninit;

use samestep_core::math::{Fixed, Quaternion, Vector};
use samestep_core::{Canvas, DrawError, DrawnShape, Player, Simulation};

use crate::arguments::{
    User, c_string, free, lend, output, required, slice, ss_span, ss_user, text,
};
use crate::builder::{declare, ss_builder};
use crate::client::{confirmed, ss_client};
use crate::definition::ss_definition;
use crate::math::{ss_quaternion, ss_vector};
use crate::sim::ss_sim;
use crate::status::ss_status::{SS_ABSENT, SS_FAILED, SS_UNKNOWN_PLAYER, SS_UNREGISTERED};
use crate::status::{Error, Outcome, guard, guard_value, ss_status};
use crate::view::{lend_view, ss_view};

/// A line from `position` to `end`.
pub const SS_DRAWN_LINE: u32 = 0;
/// A horizontal circle of `radius` around `position`.
pub const SS_DRAWN_CIRCLE: u32 = 1;
/// A sphere of `radius` around `position`.
pub const SS_DRAWN_SPHERE: u32 = 2;
/// A box of `half_size` around `position`, rotated by `rotation`.
pub const SS_DRAWN_BOX: u32 = 3;
/// `text` at `position`.
pub const SS_DRAWN_LABEL: u32 = 4;

/// An outline or a label. Skip any of a kind that you do not know.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct ss_drawn_shape {
    /// An `SS_DRAWN_` constant, which says which other fields are used.
    pub kind: u32,
    /// `0xRRGGBB`.
    pub color: u32,
    /// A line's start, a shape's centre or a label's position.
    pub position: ss_vector,
    /// A line's end.
    pub end: ss_vector,
    /// Half of each side of a box.
    pub half_size: ss_vector,
    /// A box's rotation.
    pub rotation: ss_quaternion,
    /// The radius of a circle or a sphere.
    pub radius: i64,
    /// A label's one line of plain text, and otherwise empty. It lives as long as its drawing.
    pub text: *const c_char,
}

/// What a drawing draws on. It is valid during the callback, on that thread. Colours are
/// `0xRRGGBB`, and a negative radius or size counts as zero.
pub struct ss_canvas(());

/// The shapes that a debug drawing made for one player on one tick. It owns its data.
pub struct ss_drawing {
    shapes: Vec<ss_drawn_shape>,
    /// What the labels point to.
    _texts: Vec<CString>,
    dropped: u64,
}

/// Registers a debug drawing, for the viewer, `shot`, `ss_sim_draw` and `ss_client_draw`. It runs
/// only when one of those asks, and is not part of the fingerprint.
///
/// The view shows what `player` sees, or everything if that is 0. `ss_view_fail` on it fails the
/// drawing.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ss_builder_drawing(
    builder: Option<&mut ss_builder>,
    id: *const c_char,
    draw: Option<
        unsafe extern "C" fn(user: *mut c_void, view: ss_view, player: u8, canvas: *mut ss_canvas),
    >,
    user: Option<&ss_user>,
) -> ss_status {
    let user = User::new(user);
    declare(builder, |game| {
        // SAFETY: C passes null or a string.
        let (id, draw) = (unsafe { text(id, "id") }?, required(draw, "draw")?);
        game.drawing(id, move |view, player, canvas| {
            let canvas = std::ptr::from_mut(canvas).cast();
            // SAFETY: C gave this callback for this data, and the arguments outlive the call.
            lend_view(view, |view| unsafe { draw(user.data(), view, player.0, canvas) });
        });
        Ok(())
    })
}

/// # Safety
/// `canvas` must be null, or the one that a running drawing was given.
unsafe fn lent<'a>(canvas: *mut ss_canvas) -> Outcome<&'a mut Canvas> {
    // SAFETY: the caller's guarantee; `ss_builder_drawing` made the pointer from this type.
    required(unsafe { canvas.cast::<Canvas>().as_mut() }, "canvas")
}

/// Draws a line from each of `count` points to the next.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ss_canvas_polyline(
    canvas: *mut ss_canvas,
    points: *const ss_vector,
    count: usize,
    color: u32,
) -> ss_status {
    // SAFETY: C passes null, or its canvas and `count` points.
    guard(|| unsafe {
        let points = slice(points, count, "points")?.iter().map(|&point| point.into());
        lent(canvas).map(|canvas| canvas.polyline(points, color))
    })
}

/// Draws a straight line.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ss_canvas_line(
    canvas: *mut ss_canvas,
    from: ss_vector,
    to: ss_vector,
    color: u32,
) -> ss_status {
    // SAFETY: C passes null or its canvas.
    guard(|| unsafe { lent(canvas) }.map(|canvas| canvas.line(from.into(), to.into(), color)))
}

/// Draws a horizontal circle.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ss_canvas_circle(
    canvas: *mut ss_canvas,
    center: ss_vector,
    radius: i64,
    color: u32,
) -> ss_status {
    let radius = Fixed::from_raw(radius);
    // SAFETY: C passes null or its canvas.
    guard(|| unsafe { lent(canvas) }.map(|canvas| canvas.circle(center.into(), radius, color)))
}

/// Draws the outline of a sphere.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ss_canvas_sphere(
    canvas: *mut ss_canvas,
    center: ss_vector,
    radius: i64,
    color: u32,
) -> ss_status {
    let radius = Fixed::from_raw(radius);
    // SAFETY: C passes null or its canvas.
    guard(|| unsafe { lent(canvas) }.map(|canvas| canvas.sphere(center.into(), radius, color)))
}

/// Draws the edges of a box, rotated about its centre.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ss_canvas_wire_box(
    canvas: *mut ss_canvas,
    center: ss_vector,
    half_size: ss_vector,
    rotation: ss_quaternion,
    color: u32,
) -> ss_status {
    guard(|| {
        // SAFETY: C passes null or its canvas.
        unsafe { lent(canvas) }?.wire_box(center.into(), half_size.into(), rotation.into(), color);
        Ok(())
    })
}

/// Draws one line of text. It is cut to 256 bytes, control characters become spaces, and what is
/// not UTF-8 becomes U+FFFD.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ss_canvas_label(
    canvas: *mut ss_canvas,
    at: ss_vector,
    text: *const c_char,
    size: usize,
    color: u32,
) -> ss_status {
    // SAFETY: C passes null, or its canvas and `size` bytes.
    guard(|| unsafe {
        let text = String::from_utf8_lossy(slice(text.cast(), size, "text")?);
        lent(canvas).map(|canvas| canvas.label(at.into(), &text, color))
    })
}

/// The ID of one of the game's drawings, as bytes without a final zero, or `SS_ABSENT` past the
/// last. They are in ascending order, and live as long as the definition.
#[unsafe(no_mangle)]
pub extern "C" fn ss_definition_drawing(
    definition: Option<&ss_definition>,
    index: usize,
    id: Option<&mut MaybeUninit<ss_span>>,
) -> ss_status {
    guard(|| {
        let found = required(definition, "definition")?.0.drawings().nth(index);
        let absent = || Error::new(SS_ABSENT, "the game has no more drawings".to_owned());
        output(id, "id", || found.map(|id| ss_span::of(id.as_bytes())).ok_or_else(absent))
    })
}

fn flatten((shape, color): (DrawnShape, u32), texts: &mut Vec<CString>) -> Option<ss_drawn_shape> {
    let zero = Vector::ZERO.into();
    let at = |kind, position: Vector| ss_drawn_shape {
        kind,
        color,
        position: position.into(),
        end: zero,
        half_size: zero,
        rotation: Quaternion::IDENTITY.into(),
        radius: 0,
        text: c"".as_ptr(),
    };
    Some(match shape {
        DrawnShape::Line { from, to } => {
            ss_drawn_shape { end: to.into(), ..at(SS_DRAWN_LINE, from) }
        }
        DrawnShape::Circle { center, radius } => {
            ss_drawn_shape { radius: radius.raw(), ..at(SS_DRAWN_CIRCLE, center) }
        }
        DrawnShape::Sphere { center, radius } => {
            ss_drawn_shape { radius: radius.raw(), ..at(SS_DRAWN_SPHERE, center) }
        }
        DrawnShape::Box { center, half_size, rotation } => {
            let (half_size, rotation) = (half_size.into(), rotation.into());
            ss_drawn_shape { half_size, rotation, ..at(SS_DRAWN_BOX, center) }
        }
        DrawnShape::Label { at: position, text } => {
            texts.push(c_string(&text));
            ss_drawn_shape { text: texts.last()?.as_ptr(), ..at(SS_DRAWN_LABEL, position) }
        }
        _ => return None,
    })
}

fn draw(simulation: &Simulation, id: &str, player: u8) -> Outcome<*mut ss_drawing> {
    let drawing = simulation.draw(id, Player(player)).map_err(|error| {
        let status = match error {
            DrawError::Unregistered(_) => SS_UNREGISTERED,
            DrawError::UnknownPlayer(_) => SS_UNKNOWN_PLAYER,
            _ => SS_FAILED,
        };
        Error::new(status, error.to_string())
    })?;
    let mut texts = Vec::new();
    let shapes = drawing.shapes.into_iter().filter_map(|it| flatten(it, &mut texts)).collect();
    Ok(lend(ss_drawing { shapes, _texts: texts, dropped: drawing.dropped }))
}

/// Runs the game's drawing `id` on what `player` sees, or on everything if that is 0. If the
/// drawing fails, this returns `SS_FAILED`, and the match is not affected.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ss_sim_draw(
    sim: *const ss_sim,
    id: *const c_char,
    player: u8,
    drawing: Option<&mut MaybeUninit<*mut ss_drawing>>,
) -> ss_status {
    // SAFETY: C passes null, or a simulation and a string.
    guard(|| unsafe {
        output(drawing, "drawing", || draw(&*ss_sim::read(sim.as_ref())?, text(id, "id")?, player))
    })
}

/// The same for a client's confirmed world, or `SS_ABSENT` until it has one.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ss_client_draw(
    client: *const ss_client,
    id: *const c_char,
    player: u8,
    drawing: Option<&mut MaybeUninit<*mut ss_drawing>>,
) -> ss_status {
    // SAFETY: C passes null, or a client and a string.
    guard(|| unsafe {
        let client = ss_client::read(client.as_ref())?;
        output(drawing, "drawing", || draw(confirmed(&client.client)?, text(id, "id")?, player))
    })
}

/// Its `count` shapes, in the order in which they were drawn. They live as long as it does.
#[unsafe(no_mangle)]
pub extern "C" fn ss_drawing_shapes(
    drawing: Option<&ss_drawing>,
    shapes: Option<&mut MaybeUninit<*const ss_drawn_shape>>,
    count: Option<&mut MaybeUninit<usize>>,
) -> ss_status {
    guard(|| {
        let (all, count) = (&required(drawing, "drawing")?.shapes, required(count, "count")?);
        output(shapes, "shapes", || Ok(all.as_ptr()))?;
        count.write(all.len());
        Ok(())
    })
}

/// How many shapes were dropped because a drawing keeps at most 524,288.
#[unsafe(no_mangle)]
pub extern "C" fn ss_drawing_dropped(drawing: Option<&ss_drawing>) -> u64 {
    guard_value(|| Ok(required(drawing, "drawing")?.dropped))
}

/// Frees a drawing.
#[unsafe(no_mangle)]
pub extern "C" fn ss_drawing_free(drawing: Option<Box<ss_drawing>>) {
    free(drawing);
}
