//! The little JSON that a trace needs, and its digests.

use std::fmt::Write;

pub const DIGEST_MASK: u64 = (1 << 56) - 1;

pub fn quoted(text: &str) -> String {
    let mut json = String::with_capacity(text.len() + 2);
    json.push('"');
    for character in text.chars() {
        match character {
            '"' | '\\' => json.extend(['\\', character]),
            '\0'..='\x1f' => drop(write!(json, "\\u{:04x}", character as u32)),
            _ => json.push(character),
        }
    }
    json.push('"');
    json
}

pub fn strings<'a>(texts: impl IntoIterator<Item = &'a str>) -> String {
    format!("[{}]", texts.into_iter().map(quoted).collect::<Vec<_>>().join(","))
}

/// The digest of a sequence, from that of its start and its next element.
pub fn mix(digest: u64, next: u64) -> u64 {
    let mut mixed = digest.wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(29) ^ next;
    mixed = (mixed ^ (mixed >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    mixed ^ (mixed >> 31)
}

pub fn digest_of(bytes: &[u8]) -> u64 {
    bytes.chunks(8).fold(bytes.len() as u64 + 1, |digest, chunk| {
        let mut word = [0; 8];
        word[..chunk.len()].copy_from_slice(chunk);
        mix(digest, u64::from_le_bytes(word))
    })
}
