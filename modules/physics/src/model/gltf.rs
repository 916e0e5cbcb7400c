//! glTF 2.0: the triangles of its scene, as its nodes place them.

use std::borrow::Cow;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use samestep_core::math::{Fixed, Quaternion, Vector};
use samestep_scenario::{ScenarioError, decode_text};
use serde::Deserialize;

use super::{Model, fixed};

const MAX_DEPTH: usize = 256;
/// Prefixes of the required extensions that can be ignored, since they change only how a model
/// looks.
const HARMLESS: [&str; 4] = ["KHR_materials", "KHR_texture", "EXT_texture", "KHR_lights"];
const INSTANCING: &str = "EXT_mesh_gpu_instancing";
const FLOAT: usize = 5126;

/// An index, a size or a code. glTF lets a writer spell one as `2.0` or `2e0`.
#[derive(Clone, Copy, Default, Deserialize)]
#[serde(try_from = "f64")]
struct Whole(usize);

impl TryFrom<f64> for Whole {
    type Error = String;

    fn try_from(number: f64) -> Result<Self, String> {
        match f64::from(number as u32) == number {
            true => Ok(Self(number as usize)),
            false => Err(format!("expected a whole number from 0 to {}, not {number:?}", u32::MAX)),
        }
    }
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct File {
    extensions_required: Vec<String>,
    extensions_used: Vec<String>,
    scene: Whole,
    scenes: Vec<Scene>,
    nodes: Vec<Node>,
    meshes: Vec<Mesh>,
    accessors: Vec<Accessor>,
    buffer_views: Vec<BufferView>,
    buffers: Vec<Buffer>,
}

#[derive(Deserialize)]
struct Scene {
    #[serde(default)]
    nodes: Vec<Whole>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Node {
    name: String,
    children: Vec<Whole>,
    mesh: Option<Whole>,
    matrix: Option<[f64; 16]>,
    translation: [f64; 3],
    rotation: Option<[f64; 4]>,
    scale: Option<[f64; 3]>,
}

#[derive(Deserialize)]
struct Mesh {
    primitives: Vec<Primitive>,
}

#[derive(Deserialize)]
struct Primitive {
    attributes: Attributes,
    indices: Option<Whole>,
    mode: Option<Whole>,
}

#[derive(Deserialize)]
struct Attributes {
    #[serde(rename = "POSITION")]
    position: Option<Whole>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Accessor {
    buffer_view: Option<Whole>,
    #[serde(default)]
    byte_offset: Whole,
    component_type: Whole,
    count: Whole,
    r#type: String,
    sparse: Option<serde::de::IgnoredAny>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct BufferView {
    buffer: Whole,
    #[serde(default)]
    byte_offset: Whole,
    byte_length: Whole,
    byte_stride: Option<Whole>,
}

#[derive(Deserialize)]
struct Buffer {
    uri: Option<String>,
}

/// Where a node's three axes and its origin are. It can shear, which a transform cannot.
type Matrix = [Vector; 4];

fn turn(matrix: &Matrix, v: Vector) -> Vector {
    matrix[0] * v.x + matrix[1] * v.y + matrix[2] * v.z
}

fn vector(numbers: &[f64]) -> Option<Vector> {
    Some(Vector::new(fixed(numbers[0])?, fixed(numbers[1])?, fixed(numbers[2])?))
}

fn item<'a, T>(list: &'a [T], name: &str, Whole(index): Whole) -> Result<&'a T, String> {
    list.get(index).ok_or_else(|| format!("there is no {name}[{index}]"))
}

impl Node {
    fn matrix(&self) -> Option<Matrix> {
        if let Some(m) = &self.matrix {
            return Some([vector(m)?, vector(&m[4..])?, vector(&m[8..])?, vector(&m[12..])?]);
        }
        let rotation = self.rotation.unwrap_or([0.0, 0.0, 0.0, 1.0]);
        let (Vector { x, y, z }, scale) =
            (vector(&rotation)?, vector(&self.scale.unwrap_or([1.0; 3]))?);
        let rotation = Quaternion { x, y, z, w: fixed(rotation[3])? }.normalized();
        let axis = |axis: Vector, length: Fixed| rotation.rotate(axis) * length;
        let origin = vector(&self.translation)?;
        Some([axis(Vector::X, scale.x), axis(Vector::Y, scale.y), axis(Vector::Z, scale.z), origin])
    }
}

/// The JSON and the binary chunk of a `.glb`.
fn chunks(bytes: &[u8]) -> Option<(&[u8], &[u8])> {
    let chunk = |at: usize| {
        let length = u32::from_le_bytes(*bytes.get(at..)?.first_chunk()?);
        bytes.get(at + 8..)?.get(..length as usize)
    };
    let json = chunk(12).filter(|_| bytes[4..8] == [2, 0, 0, 0])?;
    let next = 20 + json.len();
    Some((json, if next == bytes.len() { &[] } else { chunk(next)? }))
}

pub(super) fn parse(path: &str, bytes: &[u8]) -> Result<Model, ScenarioError> {
    let refuse = |cause: &str| ScenarioError::new(path, "", 1, 1, cause);
    let (json, binary) = match bytes.starts_with(b"glTF") {
        true => chunks(bytes).ok_or_else(|| refuse("this is cut short, or is not glTF 2.0"))?,
        false => (bytes, &[][..]),
    };
    let text = decode_text(path, json)?;
    let file: File = serde_json::from_str(text.trim_end_matches('\0')).map_err(|error| {
        let (line, column, cause) = (error.line(), error.column().max(1), error.to_string());
        let cause = cause.rsplit_once(" at line ").map_or(&*cause, |(cause, _)| cause);
        ScenarioError::new(path, &text, line, column, &format!("this is not glTF 2.0: {cause}"))
    })?;
    read(&file, binary).map_err(|cause| refuse(&cause))
}

fn read(file: &File, binary: &[u8]) -> Result<Model, String> {
    let needed = file
        .extensions_required
        .iter()
        .filter(|name| !HARMLESS.iter().any(|it| name.starts_with(it)));
    if let Some(name) =
        needed.chain(file.extensions_used.iter().filter(|&it| it == INSTANCING)).next()
    {
        return Err(format!("the extension {name} is not read; export the model without it"));
    }
    let load = |(number, buffer): (usize, &Buffer)| match buffer.uri.as_deref() {
        None => Ok(Cow::Borrowed(binary)),
        Some(uri) => match uri.strip_prefix("data:").and_then(|rest| rest.split_once(";base64,")) {
            Some((_, data)) => STANDARD
                .decode(data)
                .map(Cow::Owned)
                .map_err(|error| format!("buffers[{number}]: {error}")),
            None => {
                Err(format!("buffers[{number}] is in another file; export the model as one .glb"))
            }
        },
    };
    let buffers = file.buffers.iter().enumerate().map(load).collect::<Result<Vec<_>, _>>()?;
    let is_placed = vec![false; file.nodes.len()];
    let mut reader = Reader { file, buffers, is_placed, primitives: 0, model: Model::default() };
    for &node in &item(&file.scenes, "scenes", file.scene)?.nodes {
        reader.node(node, &[Vector::X, Vector::Y, Vector::Z, Vector::ZERO], 0)?;
    }
    Ok(reader.model)
}

struct Reader<'a> {
    file: &'a File,
    buffers: Vec<Cow<'a, [u8]>>,
    is_placed: Vec<bool>,
    primitives: usize,
    model: Model,
}

impl Reader<'_> {
    fn node(&mut self, index: Whole, parent: &Matrix, depth: usize) -> Result<(), String> {
        let (node, Whole(number)) = (item(&self.file.nodes, "nodes", index)?, index);
        if std::mem::replace(&mut self.is_placed[number], true) {
            return Err(format!("nodes[{number}] has two parents, or is its own ancestor"));
        } else if depth == MAX_DEPTH {
            return Err(format!("nodes[{number}] nests deeper than the limit of {MAX_DEPTH}"));
        }
        let own = node.matrix().ok_or_else(|| format!("nodes[{number}] has a number over 1e9"))?;
        let mut matrix = own.map(|column| turn(parent, column));
        matrix[3] += parent[3];
        let first = self.model.triangles.len();
        if let Some(mesh) = node.mesh {
            self.model.pieces.push(first);
            for primitive in &item(&self.file.meshes, "meshes", mesh)?.primitives {
                self.primitive(primitive, &matrix)
                    .map_err(|cause| format!("meshes[{}]: {cause}", mesh.0))?;
            }
        }
        node.children.iter().try_for_each(|&child| self.node(child, &matrix, depth + 1))?;
        self.model.objects.push((node.name.clone(), first..self.model.triangles.len()));
        Ok(())
    }

    fn primitive(&mut self, primitive: &Primitive, matrix: &Matrix) -> Result<(), String> {
        // Each counts as a triangle, so that many nodes with many empty ones cannot take long.
        self.primitives += 1;
        Model::default().require_room(0, self.primitives)?;
        // The lower modes are points and lines.
        let (mode @ 4..=6, Some(positions)) =
            (primitive.mode.map_or(4, |mode| mode.0), primitive.attributes.position)
        else {
            return Ok(());
        };
        let place = |bytes: &[u8]| {
            let floats: [f32; 3] = bytemuck::pod_read_unaligned(bytes);
            let point =
                vector(&floats.map(f64::from)).ok_or("a point is not a number, or is over 1e9");
            point.map(|point| turn(matrix, point) + matrix[3])
        };
        let points = self.elements(positions, "VEC3", &[(FLOAT, 12)])?;
        let points = points.map(place).collect::<Result<Vec<_>, _>>()?;
        let number =
            |bytes: &[u8]| bytes.iter().rev().fold(0, |sum, &byte| sum << 8 | u32::from(byte));
        let corners: Vec<_> = match primitive.indices {
            Some(indices) => self
                .elements(indices, "SCALAR", &[(5121, 1), (5123, 2), (5125, 4)])?
                .map(number)
                .collect(),
            None => (0..points.len() as u32).collect(),
        };
        if let Some(missing) = corners.iter().find(|&&corner| corner as usize >= points.len()) {
            return Err(format!("a triangle has point {missing}, but there are {}", points.len()));
        }
        let triangles = corners.windows(3).step_by(if mode == 4 { 3 } else { 1 });
        self.model.require_room(points.len(), triangles.len())?;
        let first = self.model.points.len() as u32;
        let triangle = |it: &[u32]| {
            [if mode == 6 { corners[0] } else { it[0] }, it[1], it[2]].map(|n| first + n)
        };
        self.model.triangles.extend(triangles.map(triangle));
        self.model.points.extend(points);
        Ok(())
    }

    /// The bytes of each element of an accessor. `sizes` has the component types that it may have.
    fn elements(
        &self,
        number: Whole,
        shape: &str,
        sizes: &[(usize, usize)],
    ) -> Result<impl Iterator<Item = &[u8]>, String> {
        let accessor = item(&self.file.accessors, "accessors", number)?;
        let refuse = |cause: &str| format!("accessors[{}] {cause}", number.0);
        let size =
            sizes.iter().find(|it| it.0 == accessor.component_type.0 && accessor.r#type == shape);
        let &(_, size) = size.ok_or_else(|| refuse("is of the wrong type"))?;
        let view = accessor.buffer_view.filter(|_| accessor.sparse.is_none());
        let view =
            view.ok_or_else(|| refuse("is sparse; export the model without sparse accessors"))?;
        let view = item(&self.file.buffer_views, "bufferViews", view)?;
        let (buffer, stride) = (
            item(&self.buffers, "buffers", view.buffer)?,
            view.byte_stride.map_or(size, |it| it.0),
        );
        let within = || {
            let length = accessor.count.0.checked_sub(1)?.checked_mul(stride)?.checked_add(size)?;
            let bytes = buffer.get(view.byte_offset.0..)?.get(..view.byte_length.0)?;
            bytes.get(accessor.byte_offset.0..)?.get(..length).filter(|_| stride >= size)
        };
        let bytes = within().ok_or_else(|| refuse("does not fit in its buffer"))?;
        Ok(bytes.chunks(stride).map(move |element| &element[..size]))
    }
}
