//! Smooth-edged shapes on an image.

use std::ops::Range;

use font8x8::{BASIC_FONTS, GREEK_FONTS, LATIN_FONTS, UnicodeFonts};

/// Half the width of a thin line, in pixels.
const HAIR: f64 = 0.6;
const GLYPH_SIDE: usize = 8;

/// Red, green and blue, from 0 to 255.
pub(super) type Colour = [f32; 3];

pub(super) const fn colour(hex: u32) -> Colour {
    [(hex >> 16) as f32, (hex >> 8 & 0xff) as f32, (hex & 0xff) as f32]
}

pub(super) fn mix(under: Colour, over: Colour, opacity: f32) -> Colour {
    [0, 1, 2].map(|part| under[part] + (over[part] - under[part]) * opacity)
}

pub(super) struct Canvas {
    size: [u32; 2],
    pixels: Vec<[u8; 3]>,
}

impl Canvas {
    /// `paint` is given the centre of each pixel.
    pub(super) fn new(size: [u32; 2], paint: impl Fn([f64; 2]) -> Colour) -> Self {
        let centres = (0..size[1]).flat_map(|y| (0..size[0]).map(move |x| centre(x, y)));
        Self { size, pixels: centres.map(|point| paint(point).map(|part| part as u8)).collect() }
    }

    /// A line with round ends; a disc if they coincide.
    pub(super) fn stroke(&mut self, [from, to]: [[f64; 2]; 2], radius: f64, ink: (Colour, f32)) {
        let [dx, dy] = [to[0] - from[0], to[1] - from[1]];
        let middle = [from[0] + dx / 2.0, from[1] + dy / 2.0];
        let half = [dx, dy].map(|side| side.abs() / 2.0 + radius);
        self.fill(middle, half, ink, |point| distance_to_line([from, to], point) - radius);
    }

    /// A thin line. It costs its length, where a [stroke](Self::stroke) costs its whole box.
    pub(super) fn hairline(&mut self, ends @ [from, to]: [[f64; 2]; 2], ink: (Colour, f32)) {
        for y in self.span(1, from[1], to[1]) {
            // Where it enters and leaves the rows that can touch this one.
            let [left, right] = [-1.5, 2.5].map(|edge| {
                let along = (f64::from(y) + edge - from[1]) / (to[1] - from[1]);
                from[0] + (to[0] - from[0]) * along.clamp(0.0, 1.0)
            });
            let columns = self.span(0, left, right);
            self.fill_row(y, columns, ink, |point| distance_to_line(ends, point) - HAIR);
        }
    }

    /// A thin circle, which costs only its edge.
    pub(super) fn ring(&mut self, [x, y]: [f64; 2], radius: f64, ink: (Colour, f32)) {
        let distance = |at: [f64; 2]| ((at[0] - x).hypot(at[1] - y) - radius).abs() - HAIR;
        for row in self.span(1, y - radius, y + radius) {
            let height = f64::from(row) + 0.5 - y;
            let [inner, outer] = [(radius - 1.5).max(0.0), radius + 1.5]
                .map(|radius| (radius * radius - height * height).max(0.0).sqrt());
            let (left, right) =
                (self.span(0, x - outer, x - inner), self.span(0, x + inner, x + outer));
            self.fill_row(row, right.start.max(left.end)..right.end, ink, distance);
            self.fill_row(row, left, ink, distance);
        }
    }

    /// One line, centred. A letter that is neither Latin-1 nor Greek becomes a question mark.
    pub(super) fn text(&mut self, [x, y]: [f64; 2], text: &str, ink: (Colour, f32)) {
        let half = [text.chars().count(), 1].map(|glyphs| (glyphs * GLYPH_SIDE) as f64 / 2.0);
        let glyph = |letter| {
            let found = BASIC_FONTS.get(letter).or_else(|| LATIN_FONTS.get(letter));
            found.or_else(|| GREEK_FONTS.get(letter)).or_else(|| BASIC_FONTS.get('?'))
        };
        let glyphs: Vec<_> = text.chars().filter_map(glyph).collect();
        let corner = [x.round() - half[0], y.round() - half[1]];
        self.fill([x, y], half, ink, |point| {
            // Left of the corner or above it, these wrap to beyond the text.
            let [x, y] = [0, 1].map(|axis| (point[axis] - corner[axis]).floor() as isize as usize);
            let row = glyphs.get(x / GLYPH_SIDE).and_then(|rows| rows.get(y));
            if row.is_some_and(|row| row >> (x % GLYPH_SIDE) & 1 == 1) { -1.0 } else { 1.0 }
        });
    }

    pub(super) fn rectangle(&mut self, middle: [f64; 2], half: [f64; 2], ink: (Colour, f32)) {
        self.fill(middle, half, ink, |[x, y]| {
            ((x - middle[0]).abs() - half[0]).max((y - middle[1]).abs() - half[1])
        });
    }

    /// The polygon with these corners about `middle`, grown by `margin`.
    pub(super) fn polygon(
        &mut self,
        middle: [f64; 2],
        corners: &[[f64; 2]],
        margin: f64,
        ink: (Colour, f32),
    ) {
        let reach = corners.iter().fold(0.0, |most, [x, y]| x.hypot(*y).max(most)) + margin;
        self.fill(middle, [reach; 2], ink, |[x, y]| {
            let (point @ [x, y], mut nearest, mut sign) =
                ([x - middle[0], y - middle[1]], reach, 1.0);
            for (&from, &to) in corners.iter().zip(corners.iter().cycle().skip(1)) {
                nearest = nearest.min(distance_to_line([from, to], point));
                let crossing = from[0] + (to[0] - from[0]) * (y - from[1]) / (to[1] - from[1]);
                if (from[1] > y) != (to[1] > y) && x < crossing {
                    sign = -sign;
                }
            }
            sign * nearest - margin
        });
    }

    /// The edge of a circle or a rectangle.
    pub(super) fn outline(
        &mut self,
        middle: [f64; 2],
        half: [f64; 2],
        is_round: bool,
        ink: (Colour, f32),
    ) {
        self.fill(middle, half, ink, |[x, y]| {
            let [x, y] = [(x - middle[0]).abs(), (y - middle[1]).abs()];
            let outside =
                if is_round { x.hypot(y) - half[0] } else { (x - half[0]).max(y - half[1]) };
            outside.abs() - HAIR
        });
    }

    /// Inks the pixels within `half` of `middle` where `distance` from the shape is negative.
    fn fill(
        &mut self,
        middle: [f64; 2],
        half: [f64; 2],
        ink: (Colour, f32),
        distance: impl Fn([f64; 2]) -> f64,
    ) {
        let [columns, rows] = [0, 1]
            .map(|axis| self.span(axis, middle[axis] - half[axis], middle[axis] + half[axis]));
        rows.for_each(|y| self.fill_row(y, columns.clone(), ink, &distance));
    }

    /// The columns or rows of the image that lie between two places, or next to them.
    fn span(&self, axis: usize, a: f64, b: f64) -> Range<u32> {
        (a.min(b) - 1.0) as u32..((a.max(b) + 2.0) as u32).min(self.size[axis])
    }

    fn fill_row(
        &mut self,
        y: u32,
        columns: Range<u32>,
        (ink, opacity): (Colour, f32),
        distance: impl Fn([f64; 2]) -> f64,
    ) {
        for x in columns {
            let cover = (0.5 - distance(centre(x, y))).clamp(0.0, 1.0) as f32;
            let pixel = &mut self.pixels[y as usize * self.size[0] as usize + x as usize];
            *pixel = mix(pixel.map(f32::from), ink, cover * opacity).map(|part| part as u8);
        }
    }

    pub(super) fn to_png(&self) -> Vec<u8> {
        let mut bytes = Vec::new();
        let mut encoder = png::Encoder::new(&mut bytes, self.size[0], self.size[1]);
        // By this `shot` knows which pictures it may replace.
        let mark = encoder.add_text_chunk("Software".to_owned(), "samestep shot".to_owned());
        mark.expect("the text is Latin-1");
        encoder.set_color(png::ColorType::Rgb);
        encoder.set_filter(png::Filter::Up);
        let written = encoder.write_header().and_then(|mut writer| {
            writer.write_image_data(self.pixels.as_flattened()).and_then(|()| writer.finish())
        });
        written.expect("the size is not zero, and a vector takes all");
        bytes
    }
}

fn centre(x: u32, y: u32) -> [f64; 2] {
    [f64::from(x) + 0.5, f64::from(y) + 0.5]
}

fn distance_to_line([from, to]: [[f64; 2]; 2], point: [f64; 2]) -> f64 {
    let [[dx, dy], [x, y]] = [to, point].map(|it| [it[0] - from[0], it[1] - from[1]]);
    let along = ((x * dx + y * dy) / (dx * dx + dy * dy).max(f64::MIN_POSITIVE)).clamp(0.0, 1.0);
    (x - along * dx).hypot(y - along * dy)
}
