//! Tables of piecewise cubics, which the compiler works out in integers.
//!
//! Each curve is within 0.04 ULP of its function.

use fixed::consts::FRAC_PI_2;

use super::wide::signed_high;

/// Coefficients in 2.62, lowest power first, for t from −½ to ½ across one segment.
type Cubic = [i64; 4];

/// A function of x from 0 to about 1, in segments 2^−`BITS` wide centred on multiples of that.
pub(super) struct Curve<const BITS: u32, const SEGMENTS: usize>([Cubic; SEGMENTS]);

/// sin(x × π/2).
pub(super) static QUARTER_SINE: Curve<7, 129> = Curve::fit(Function::QuarterSine);
/// tan x, up to π/4.
pub(super) static TANGENT: Curve<8, 203> = Curve::fit(Function::Tangent);
/// 1/x − cot x, up to π/4: what is left of the cotangent without its pole.
pub(super) static COTANGENT_REST: Curve<7, 102> = Curve::fit(Function::CotangentRest);
/// atan x.
pub(super) static ARCTANGENT: Curve<7, 129> = Curve::fit(Function::Arctangent);
/// ln(1 + x).
pub(super) static LOGARITHM: Curve<7, 129> = Curve::fit(Function::Logarithm);

impl<const BITS: u32, const SEGMENTS: usize> Curve<BITS, SEGMENTS> {
    /// The value in 2.62, for x in 1.63.
    #[inline]
    pub(super) fn at(&self, x: u64) -> i64 {
        let segment = ((x >> (62 - BITS)) + 1) as usize >> 1;
        let [c0, c1, c2, c3] = self.0[segment.min(SEGMENTS - 1)];
        let t = (x << (BITS + 1)) as i64;
        c0 + signed_high(t, c1 + signed_high(t, c2 + signed_high(t, c3)))
    }

    const fn fit(function: Function) -> Self {
        let mut cubics = [[0; 4]; SEGMENTS];
        let mut segment = 0;
        while segment < SEGMENTS {
            cubics[segment] = interpolate(function, segment as i128, BITS);
            segment += 1;
        }
        Self(cubics)
    }
}

/// The cubic through the function's values at the segment's four Chebyshev nodes.
const fn interpolate(function: Function, segment: i128, bits: u32) -> Cubic {
    // The nodes lie at t = ±OUTER / SCALE and ±INNER / SCALE.
    const SCALE: i128 = 1024;
    const OUTER: i128 = 473;
    const INNER: i128 = 196;
    const SPREAD: i128 = OUTER * OUTER - INNER * INNER;

    /// c0 + c2 t² and c1 + c3 t², in 2.62.
    const fn halves(function: Function, centre: i128, step: i128, node: i128) -> (i128, i128) {
        let right = function.at(centre + node * step) << (62 - POINT);
        let left = function.at(centre - node * step) << (62 - POINT);
        ((right + left) / 2, (right - left) * SCALE / (2 * node))
    }

    let width = ONE >> bits;
    let (outer_even, outer_odd) = halves(function, segment * width, width / SCALE, OUTER);
    let (inner_even, inner_odd) = halves(function, segment * width, width / SCALE, INNER);
    [
        (inner_even - (outer_even - inner_even) * INNER * INNER / SPREAD) as i64,
        (inner_odd - (outer_odd - inner_odd) * INNER * INNER / SPREAD) as i64,
        ((outer_even - inner_even) * SCALE * SCALE / SPREAD) as i64,
        ((outer_odd - inner_odd) * SCALE * SCALE / SPREAD) as i64,
    ]
}

/// The fractional bits of the numbers from which curves are fitted.
const POINT: u32 = 56;
const ONE: i128 = 1 << POINT;

#[derive(Clone, Copy)]
enum Function {
    QuarterSine,
    Tangent,
    CotangentRest,
    Arctangent,
    Logarithm,
}

impl Function {
    const fn at(self, x: i128) -> i128 {
        match self {
            Self::QuarterSine => {
                let quarter_pi = (FRAC_PI_2.to_bits() >> (128 - POINT)) as i128;
                let tangent = Self::Tangent.at(x * quarter_pi / ONE);
                2 * tangent * ONE / (ONE + tangent * tangent / ONE)
            }
            Self::Tangent => x * ONE / lambert(x, 1),
            Self::CotangentRest => x * ONE / lambert(x, 3),
            Self::Arctangent => x * ONE / gauss(x * x, 22),
            Self::Logarithm => {
                let ratio = x * ONE / (2 * ONE + x);
                2 * ratio * ONE / gauss(-ratio * ratio, 12)
            }
        }
    }
}

/// Lambert's continued fraction, first − x²/(first + 2 − x²/(first + 4 − …)).
const fn lambert(x: i128, first: i128) -> i128 {
    let mut odd = 19;
    let mut value = odd * ONE;
    while odd > first {
        odd -= 2;
        value = odd * ONE - x * x / value;
    }
    value
}

/// Gauss's continued fraction, 1 + s/(3 + 4s/(5 + 9s/…)), with s in twice the usual bits.
const fn gauss(square: i128, mut depth: i128) -> i128 {
    let mut value = (2 * depth + 1) * ONE;
    while depth > 0 {
        value = (2 * depth - 1) * ONE + depth * depth * square / value;
        depth -= 1;
    }
    value
}

#[cfg(test)]
mod tests {
    use fixed::types::{I4F60, I68F60};

    use super::*;

    /// Sixteen points a segment, against CORDIC's quite different method.
    fn assert_follows<const BITS: u32, const SEGMENTS: usize>(
        curve: &Curve<BITS, SEGMENTS>,
        function: impl Fn(I4F60) -> I4F60,
    ) {
        let tolerance = (4 << 28) / 100;
        for step in 1..=(SEGMENTS as i64 - 1) * 16 {
            let x = step << (56 - BITS);
            let error = (curve.at((x as u64) << 3) >> 2) - function(I4F60::from_bits(x)).to_bits();
            assert!(error.abs() < tolerance, "off by {error} / 2^60 at {x} / 2^60");
        }
    }

    #[test]
    fn the_trigonometric_curves_agree_with_cordic() {
        assert_follows(&QUARTER_SINE, |x| cordic::sin(x * I4F60::FRAC_PI_2));
        assert_follows(&TANGENT, cordic::tan);
        assert_follows(&ARCTANGENT, cordic::atan);
        assert_follows(&COTANGENT_REST, |x| {
            let (sine, cosine) = cordic::sin_cos(x);
            let [x, sine, cosine] = [x, sine, cosine].map(I68F60::from_num);
            // So near the pole CORDIC's own error is too great, but the series is short.
            let near_pole = x < I68F60::lit("0.02");
            let series = x / 3 + x * x * x / 45 + x * x * x * x * x * 2 / 945;
            I4F60::from_num(if near_pole { series } else { x.recip() - cosine / sine })
        });
    }
}
