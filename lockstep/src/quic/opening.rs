//! The first packet on a client's stream, which is for the relay and not for the authority.

use super::MAX_NAME_BYTES;
use crate::reason::Reason;
use crate::wire::{MatchId, VERSION};

/// The protocol whose opening is the match's name alone.
const BARE_NAME_VERSION: u16 = 1;
/// How a relay of that protocol begins its refusal of any longer opening.
pub(super) const BARE_NAME_REFUSAL: &[u8] = b"malformed: a match's name";
pub(super) const BARE_NAME_MISMATCH: Reason =
    Reason::Version { ours: VERSION, theirs: BARE_NAME_VERSION };

const TICKET_TAG: u8 = 1;
const MATCH_ID_TAG: u8 = 2;
const QUESTION_TAG: u8 = 3;

/// The state of a match on a relay, as the relay reports it to a query.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum MatchStatus {
    Absent,
    /// Its clients are arriving, to rebuild it or in its lobby.
    Gathering,
    Running,
}

impl MatchStatus {
    pub(super) fn from_bytes(bytes: &[u8]) -> Result<Self, Reason> {
        let all = [Self::Absent, Self::Gathering, Self::Running];
        all.into_iter()
            .find(|one| bytes == [*one as u8])
            .ok_or(Reason::malformed("an unknown answer"))
    }
}

/// The name, a zero, the protocol's version, and then fields, each a tag, a length and bytes.
pub(super) struct Opening<'a> {
    pub(super) name: &'a str,
    pub(super) ticket: Option<&'a [u8]>,
    /// The match that the client has come to resume.
    pub(super) match_id: Option<MatchId>,
    /// Whether it only asks for the match's [`MatchStatus`]. Another opening may follow.
    pub(super) is_question: bool,
}

impl<'a> Opening<'a> {
    pub(super) fn to_bytes(&self) -> Vec<u8> {
        let mut bytes = [self.name.as_bytes(), &[0], &VERSION.to_le_bytes()].concat();
        let match_id = self.match_id.as_ref().map(|id| &id[..]);
        let question = self.is_question.then_some(&[][..]);
        for (tag, value) in
            [(TICKET_TAG, self.ticket), (MATCH_ID_TAG, match_id), (QUESTION_TAG, question)]
        {
            let Some(value) = value else { continue };
            bytes.extend([&[tag][..], &(value.len() as u16).to_le_bytes(), value].concat());
        }
        bytes
    }

    pub(super) fn from_bytes(bytes: &'a [u8]) -> Result<Self, Reason> {
        let mut parts = bytes.splitn(2, |byte| *byte == 0);
        let name = match_name(parts.next().unwrap_or_default()).map_err(Reason::Malformed)?;
        let cut_short = || Reason::malformed("the first packet is cut short");
        let rest = parts.next().ok_or(BARE_NAME_MISMATCH)?;
        let (&version, mut fields) = rest.split_first_chunk().ok_or_else(cut_short)?;
        let theirs = u16::from_le_bytes(version);
        if theirs != VERSION {
            return Err(Reason::Version { ours: VERSION, theirs });
        }
        let mut opening = Self { name, ticket: None, match_id: None, is_question: false };
        while !fields.is_empty() {
            let (&[tag, low, high], rest) = fields.split_first_chunk().ok_or_else(cut_short)?;
            let length = u16::from_le_bytes([low, high]).into();
            let value;
            (value, fields) = rest.split_at_checked(length).ok_or_else(cut_short)?;
            match tag {
                TICKET_TAG => opening.ticket = Some(value),
                MATCH_ID_TAG => opening.match_id = Some(value.try_into().map_err(|_| cut_short())?),
                QUESTION_TAG => opening.is_question = true,
                // Unknown fields are skipped, so that a later client can add one.
                _ => {}
            }
        }
        Ok(opening)
    }
}

/// Reads an opening and writes it again. It is for the fuzzer.
pub fn rewrite_opening(bytes: &[u8]) -> Result<Vec<u8>, Reason> {
    Opening::from_bytes(bytes).map(|opening| opening.to_bytes())
}

pub(super) fn match_name(bytes: &[u8]) -> Result<&str, String> {
    let is_fit = |name: &&str| {
        (1..=MAX_NAME_BYTES).contains(&name.len()) && !name.contains(char::is_control)
    };
    str::from_utf8(bytes).ok().filter(is_fit).ok_or_else(|| {
        format!(
            "a match's name has 1 to {MAX_NAME_BYTES} bytes of UTF-8, and no control characters"
        )
    })
}
