//! The formats as `docs/formats.md` gives them, with none of the library's own code.

use twox_hash::XxHash3_64;

const BLOCK_BYTES: usize = 61_440;

pub(crate) fn var(number: usize) -> Vec<u8> {
    let bytes = (number as u64).to_le_bytes();
    match number {
        ..251 => vec![bytes[0]],
        251..=0xffff => [&[251], &bytes[..2]].concat(),
        0x1_0000..=0xffff_ffff => [&[252], &bytes[..4]].concat(),
        _ => [&[253], &bytes[..]].concat(),
    }
}

pub(crate) fn blob(bytes: &[u8]) -> Vec<u8> {
    [&var(bytes.len()), bytes].concat()
}

pub(crate) struct Cursor<'a>(pub(crate) &'a [u8]);

impl Cursor<'_> {
    pub(crate) fn take(&mut self, count: usize) -> Vec<u8> {
        self.0.split_off(..count).unwrap().to_vec()
    }

    pub(crate) fn number(&mut self, bytes: usize) -> u64 {
        self.take(bytes).iter().rfold(0, |number, &byte| number << 8 | u64::from(byte))
    }

    pub(crate) fn var(&mut self) -> usize {
        (match self.number(1) {
            small @ ..251 => small,
            mark => self.number(2 << (mark - 251)),
        }) as usize
    }

    pub(crate) fn blob(&mut self) -> Vec<u8> {
        let length = self.var();
        self.take(length)
    }

    pub(crate) fn list<T>(&mut self, item: impl Fn(&mut Self) -> T) -> Vec<T> {
        (0..self.var()).map(|_| item(self)).collect()
    }

    fn setup(&mut self) -> Vec<u8> {
        let start = self.0;
        self.var();
        self.list(|seat| (seat.number(1), seat.blob()));
        self.list(|part| (part.blob(), part.blob()));
        start[..start.len() - self.0.len()].to_vec()
    }
}

pub(crate) fn seal(letters: &[u8; 8], body: &[u8]) -> Vec<u8> {
    let blocks = body.chunks(BLOCK_BYTES).map(lz4_flex::compress);
    let blocks = blocks.map(|block| [&(block.len() as u32).to_le_bytes(), &block[..]].concat());
    let blocks = blocks.collect::<Vec<_>>().concat();
    let sizes = [blocks.len() + 36, body.len()].map(|size| (size as u64).to_le_bytes());
    let covered = [letters, &1_u32.to_le_bytes()[..], sizes.as_flattened(), &blocks].concat();
    [&covered[..], &XxHash3_64::oneshot(&covered).to_le_bytes()].concat()
}

pub(crate) fn open(letters: &[u8; 8], envelope: &[u8]) -> Vec<u8> {
    let mut rest = Cursor(envelope);
    assert_eq!((rest.take(8), rest.number(4)), (letters.to_vec(), 1));
    assert_eq!(rest.number(8), envelope.len() as u64);
    let (size, mut body) = (rest.number(8) as usize, Vec::new());
    while body.len() < size {
        let packed = rest.number(4) as usize;
        let unpacked = BLOCK_BYTES.min(size - body.len());
        body.extend(lz4_flex::decompress(&rest.take(packed), unpacked).unwrap());
    }
    assert_eq!(rest.0, XxHash3_64::oneshot(&envelope[..envelope.len() - 8]).to_le_bytes());
    body
}

/// The check of some bytes in the replay's record at `offset`.
pub(crate) fn check(offset: usize, bytes: &[u8]) -> [u8; 4] {
    (XxHash3_64::oneshot_with_seed(offset as u64, bytes) as u32).to_le_bytes()
}

/// Each record's kind and payload.
pub(crate) fn records(replay: &[u8]) -> Vec<(u64, Vec<u8>)> {
    let (mut rest, mut records) = (Cursor(replay), Vec::new());
    assert_eq!(rest.take(12), b"SAMEPLAY\x01\0\0\0");
    while !rest.0.is_empty() {
        let offset = replay.len() - rest.0.len();
        let (kind, size) = (rest.number(1), rest.number(4) as usize);
        assert_eq!(rest.take(4), check(offset, &replay[offset..][..5]));
        records.push((kind, rest.take(size)));
        assert_eq!(rest.take(4), check(offset, &replay[offset..][..9 + size]));
    }
    records
}

pub(crate) struct Snapshot {
    pub(crate) manifest: String,
    pub(crate) tick: usize,
    pub(crate) hash: u64,
    next_timer: usize,
    /// Generations, owners, and the bits of those alive.
    pub(crate) entities: [Vec<u8>; 3],
    pub(crate) setup: Vec<u8>,
    /// Kind, ID, holders, lengths and values.
    pub(crate) sections: Vec<[Vec<u8>; 5]>,
    /// What a desync bundle adds.
    pub(crate) notes: Vec<u8>,
}

impl Snapshot {
    pub(crate) fn read(envelope: &[u8]) -> Self {
        let body = open(b"SAMESNAP", envelope);
        let mut rest = Cursor(&body);
        let manifest = String::from_utf8(rest.blob()).unwrap();
        let (tick, hash, next_timer) = (rest.var(), rest.number(8), rest.var());
        let (entities, setup) = (std::array::from_fn(|_| rest.blob()), rest.setup());
        let mut sections = Vec::new();
        for kind in ["component", "list", "singleton", "player-singleton", "stream", "message"] {
            for line in manifest.lines().filter(|line| line.split(' ').next() == Some(kind)) {
                let section: [_; 5] = std::array::from_fn(|_| rest.blob());
                assert!(line.as_bytes().starts_with(&section[..2].join(&b' ')), "{line}");
                sections.push(section);
            }
        }
        Self { manifest, tick, hash, next_timer, entities, setup, sections, notes: rest.0.to_vec() }
    }

    pub(crate) fn write(&self) -> Vec<u8> {
        let mut parts = vec![blob(self.manifest.as_bytes()), var(self.tick)];
        parts.extend([self.hash.to_le_bytes().to_vec(), var(self.next_timer)]);
        parts.extend(self.entities.iter().map(|bytes| blob(bytes)));
        parts.push(self.setup.clone());
        parts.extend(self.sections.iter().flatten().map(|bytes| blob(bytes)));
        parts.push(self.notes.clone());
        seal(b"SAMESNAP", &parts.concat())
    }

    /// Its holders, lengths and values.
    pub(crate) fn section(&mut self, id: &str) -> &mut [Vec<u8>] {
        &mut self.sections.iter_mut().find(|section| section[1] == id.as_bytes()).unwrap()[2..]
    }
}
