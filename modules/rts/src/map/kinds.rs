//! Kinds of terrain: the five that are built in, and a game's own.

use samestep_core::{Builder, Definition, Ref, enumeration, record};

enumeration! {
    /// What covers one cell. A game's own [kind](TerrainKind) counts as the one that it is like.
    pub struct Terrain: u8 {
        /// Open ground.
        GROUND = 0,
        /// Walkable at the same speed as ground, unless a movement class says otherwise.
        SWAMP = 1,
        /// Blocks walking but not sight.
        WATER = 2,
        /// Blocks walking and sight.
        TREES = 3,
        /// Blocks walking and sight. Everything outside the map is wall.
        WALL = 4,
    }
}

impl Terrain {
    /// Whether units without a movement class can stand on it.
    #[inline]
    pub fn is_walkable(self) -> bool {
        self == Self::GROUND || self == Self::SWAMP
    }

    /// Whether it hides what lies behind it.
    pub fn blocks_sight(self) -> bool {
        self == Self::TREES || self == Self::WALL
    }
}

record! {
    /// A row of the content table `rts.terrain`, which begins with the rows `ground`, `swamp`,
    /// `water`, `trees` and `wall`.
    pub struct TerrainKind = "rts.terrain" {
        /// Stands for it in maps and saves. Without one, it is the first letter of the row's name.
        pub letter: [u8; 1],
        /// Stands for it in a PNG map, and is its colour in the viewer. It is text, as in `#808080`.
        pub color: [u8; 7],
        /// What it is to sight, and to units without a movement class.
        pub like: Terrain,
    }
}

impl TerrainKind {
    /// A kind with a colour such as `0x808080`.
    pub fn new(letter: u8, color: u32, like: Terrain) -> Self {
        let text = format!("#{:06X}", color & 0xff_ffff);
        Self { letter: [letter], color: std::array::from_fn(|at| text.as_bytes()[at]), like }
    }

    /// Its red, green and blue; `None` if it has no colour.
    pub fn rgb(&self) -> Option<[u8; 3]> {
        let digits = self.color.strip_prefix(b"#")?;
        let number = |number, &digit| Some(number << 4 | char::from(digit).to_digit(16)?);
        let [_, rgb @ ..] = u32::to_be_bytes(digits.iter().try_fold(0, number)?);
        Some(rgb)
    }
}

pub(super) const UNKNOWN_LETTER: &str = "unknown terrain";
pub(super) const UNKNOWN_COLOUR: &str = "has the unknown colour";

/// Each with its name, its letters, and its colour in a PNG map.
const BUILT_IN: [(Terrain, &str, &[u8], [u8; 3]); 5] = [
    (Terrain::GROUND, "ground", b".G", [0xff, 0xff, 0xff]),
    (Terrain::SWAMP, "swamp", b"S", [0xff, 0xff, 0x00]),
    (Terrain::WATER, "water", b"W", [0x00, 0x00, 0xff]),
    (Terrain::TREES, "trees", b"T", [0x00, 0xff, 0x00]),
    (Terrain::WALL, "wall", b"@O", [0x00, 0x00, 0x00]),
];

pub(super) fn install(game: &mut Builder) {
    game.table::<TerrainKind>();
    for (like, name, letters, _) in BUILT_IN {
        game.row(name, TerrainKind { letter: [letters[0]], like, ..TerrainKind::default() });
    }
}

/// One kind, as maps spell it.
#[derive(Clone)]
pub(super) struct Entry {
    pub(super) name: String,
    /// A built-in kind's number, or the letter of a game's own. So a patch that adds kinds changes
    /// no saved map.
    pub(super) code: u8,
    pub(super) like: Terrain,
    pub(super) letters: Vec<u8>,
    pub(super) colours: Vec<[u8; 3]>,
}

impl Entry {
    /// The colour that the game has given it. A built-in kind's first is only for PNG maps.
    pub(super) fn own_colour(&self) -> Option<[u8; 3]> {
        self.colours.get(usize::from(!self.code.is_ascii_graphic())).copied()
    }
}

/// A mistake in a row of content.
#[derive(Clone, Debug)]
pub(crate) struct RowFault {
    pub(crate) row: String,
    pub(crate) field: &'static str,
    pub(crate) cause: String,
}

impl RowFault {
    pub(crate) fn message(&self, table: &str) -> String {
        format!("{table}.{}.{}: {}", self.row, self.field, self.cause)
    }
}

/// All of a game's kinds.
#[derive(Clone)]
pub(crate) struct Legend {
    pub(super) entries: Vec<Entry>,
    /// For each code and each letter, its entry.
    places: [Option<u8>; 256],
}

impl Default for Legend {
    /// The built-in kinds, which a game has even if it took its content from an older file.
    fn default() -> Self {
        let mut legend = Self { entries: Vec::new(), places: [None; 256] };
        for (like, name, letters, colour) in BUILT_IN {
            let (name, letters, colours) = (name.to_owned(), letters.to_vec(), vec![colour]);
            legend.push(Entry { name, code: bytemuck::cast(like), like, letters, colours });
        }
        legend
    }
}

impl Legend {
    pub(crate) fn of(game: &Definition) -> Result<Self, RowFault> {
        let names = game.table::<TerrainKind>().map_or(&[][..], |table| table.names());
        Self::new(names.iter().filter_map(|name| Some((&**name, *game.content(Ref::new(name))?))))
    }

    pub(super) fn new<'a>(
        rows: impl IntoIterator<Item = (&'a str, TerrainKind)>,
    ) -> Result<Self, RowFault> {
        let mut legend = Self::default();
        for (name, kind) in rows {
            let fault = |(field, cause)| RowFault { row: name.to_owned(), field, cause };
            legend.add(name, &kind).map_err(fault)?;
        }
        Ok(legend)
    }

    fn add(&mut self, name: &str, kind: &TerrainKind) -> Result<(), (&'static str, String)> {
        let mut letters = kind.letter.into_iter().chain(name.bytes());
        let letter = letters.find(|&letter| letter != 0).unwrap_or(0);
        let place = self.entries.iter().position(|entry| entry.name == name);
        if let Some(built_in) = place.map(|place| &self.entries[place]) {
            if letter != built_in.letters[0] || kind.like != built_in.like {
                let field = if kind.like == built_in.like { "letter" } else { "like" };
                return Err((field, format!("`{name}` is built in; define a kind of your own")));
            }
        } else if !letter.is_ascii_graphic() {
            return Err(("letter", "give one ASCII letter, digit or sign".to_owned()));
        } else if let Some(other) = self.by_letter(letter) {
            let (letter, other) = (char::from(letter), &other.name);
            let cause = format!("`{letter}` stands for `{other}`; give `{name}` another `letter`");
            return Err(("letter", cause));
        } else {
            let (name, letters) = (name.to_owned(), vec![letter]);
            self.push(Entry { name, code: letter, like: kind.like, letters, colours: Vec::new() });
        }
        if kind.color == [0; 7] {
            return Ok(());
        }
        let colour = kind.rgb().ok_or(("color", "write it as in \"#808080\"".to_owned()))?;
        if let Some(other) = self.by_colour(colour).filter(|other| other.name != name) {
            return Err(("color", format!("this colour stands for `{}`", other.name)));
        }
        let place = place.unwrap_or(self.entries.len() - 1);
        self.entries[place].colours.push(colour);
        Ok(())
    }

    fn push(&mut self, entry: Entry) {
        for &byte in entry.letters.iter().chain([&entry.code]) {
            self.places[usize::from(byte)] = Some(self.entries.len() as u8);
        }
        self.entries.push(entry);
    }

    /// The kind that has this code or this letter.
    #[inline]
    pub(super) fn by_code(&self, code: u8) -> Option<&Entry> {
        self.entries.get(usize::from(self.places[usize::from(code)]?))
    }

    #[inline]
    pub(super) fn by_letter(&self, letter: u8) -> Option<&Entry> {
        self.by_code(letter).filter(|_| letter.is_ascii_graphic())
    }

    pub(super) fn by_colour(&self, colour: [u8; 3]) -> Option<&Entry> {
        self.entries.iter().find(|entry| entry.colours.contains(&colour))
    }

    pub(super) fn by_row(&self, kind: Ref<TerrainKind>) -> Option<&Entry> {
        self.entries.iter().find(|entry| Ref::new(&entry.name) == kind)
    }

    /// A value for each code and letter. Those of no kind get the default.
    pub(super) fn table<T: Default>(&self, value: impl Fn(&Entry) -> T) -> [T; 256] {
        std::array::from_fn(|code| self.by_code(code as u8).map(&value).unwrap_or_default())
    }

    /// The mistake of a letter that stands for no kind.
    pub(super) fn unknown(&self, letter: &str) -> String {
        let choice = |entry: &Entry| {
            let letters = entry.letters.iter().map(|&letter| format!("`{}`", char::from(letter)));
            format!("{} ({})", letters.collect::<Vec<_>>().join(" or "), entry.name)
        };
        let choices: Vec<_> = self.entries.iter().map(choice).collect();
        format!("{UNKNOWN_LETTER} `{letter}`; use {}", choices.join(", "))
    }
}
