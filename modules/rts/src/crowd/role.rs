//! How an agent treats others, and how lanes learn that of their neighbours.

/// Agents avoid only those in their own layer.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Layer {
    #[default]
    Ground,
    Air,
    /// It avoids nothing, and nothing avoids it.
    Apart,
}

/// What the crowd knows of an agent besides its motion.
#[derive(Clone, Copy, Default)]
pub(crate) struct Role {
    pub(crate) layer: Layer,
    /// Up to 31. An agent that stands makes way only for its own team, or for all if that is 0.
    pub(crate) team: u8,
    /// Whether it is busy where it stands, so that friends nudge it but do not shove through.
    pub(crate) is_firm: bool,
    /// Whether it is going for an enemy, and so does not keep to one side of those it meets.
    pub(crate) is_fighting: bool,
    /// Whether no traffic rules sort it into a lane, so that it leans to one side in a press.
    pub(crate) is_unguided: bool,
}

// A lane's `traits` hold an agent's team, whether it is idle, fighting or leaning, and its heading.
pub(super) const TEAM: i16 = 0x1f;
pub(super) const IDLE: i16 = 0x20;
pub(super) const FIGHTING: i16 = 0x40;
pub(super) const LEANS: i16 = 0x80;
/// One bit for the eighth of a turn in which it wants to go, or none.
pub(super) const HEADINGS: i16 = !0xff;

impl Role {
    /// The radius that others avoid. Units in a fight give up the margin that others keep, so that
    /// as many get at an enemy as fit round it.
    #[inline(always)]
    pub(super) fn girth(self, radius: i32) -> i32 {
        if self.is_fighting { radius - radius / 8 } else { radius }
    }

    /// The traits of an agent that wants to stand and can be pushed.
    #[inline(always)]
    pub(super) fn standing(self) -> i16 {
        let idle = if self.is_firm { 0 } else { IDLE };
        let leans = if self.is_unguided { LEANS } else { 0 };
        i16::from(self.team) & TEAM | idle | if self.is_fighting { FIGHTING } else { leans }
    }
}

/// The traits of an agent that has those of `standing` unless it wants to move, or cannot.
#[inline(always)]
pub(super) fn traits(standing: i16, [x, y]: [i32; 2], top_speed: i32) -> i16 {
    // The eighths are numbered round the circle without a table, so that the loop is vectorised.
    let [below, left, steep] = [y < 0, x < 0, x.abs() < y.abs()].map(i32::from);
    let eighth = 4 * below + 2 * (below ^ left) + (below ^ left ^ steep);
    let state = if x | y == 0 {
        standing & IDLE
    } else {
        (0x100 << eighth) as i16 | standing & (FIGHTING | LEANS)
    };
    standing & TEAM | if top_speed > 0 { state } else { 0 }
}

/// The headings that are opposed to the one in `traits`.
#[inline(always)]
pub(super) fn opposed(traits: i16) -> i16 {
    let heading = (traits >> 8) as u8;
    (u16::from(heading.rotate_left(3) | heading.rotate_left(4) | heading.rotate_left(5)) << 8)
        as i16
}
