//! Bytes to text, in the encodings that editors save.

use crate::error::{Result, invalid, unsupported};
use std::borrow::Cow;

pub(super) fn decode(bytes: &[u8]) -> Result<Cow<'_, str>> {
    match bytes {
        [0xff, 0xfe, rest @ ..] => utf16(rest, u16::from_le_bytes),
        [0xfe, 0xff, rest @ ..] => utf16(rest, u16::from_be_bytes),
        [b'<' | b'{', 0, ..] => utf16(bytes, u16::from_le_bytes),
        [0, b'<' | b'{', ..] => utf16(bytes, u16::from_be_bytes),
        [0x1f, 0x8b, ..] | [b'P', b'K', 3, 4, ..] => Err(unsupported("is a compressed archive; unpack it first")),
        _ => match str::from_utf8(bytes) {
            Ok(text) => Ok(text.trim_start_matches('\u{feff}').into()),
            Err(_) if declares_western(bytes) => Ok(bytes.iter().map(|&byte| western(byte)).collect()),
            Err(error) => {
                let line = line_at(bytes, error.valid_up_to());
                Err(invalid(format_args!("line {line} is not UTF-8; save the file as UTF-8")))
            }
        },
    }
}

/// The line, from 1, that a byte is on.
pub(super) fn line_at(bytes: &[u8], offset: usize) -> usize {
    1 + bytes.iter().take(offset).filter(|&&byte| byte == b'\n').count()
}

fn utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> Result<Cow<'static, str>> {
    let (pairs, rest) = bytes.as_chunks();
    let text = char::decode_utf16(pairs.iter().map(|&pair| unit(pair))).map(|c| c.ok()).collect::<Option<_>>();
    text.filter(|_| rest.is_empty()).ok_or_else(|| invalid("is damaged UTF-16; save the file as UTF-8"))
}

fn declares_western(bytes: &[u8]) -> bool {
    let head: Vec<_> = bytes.iter().copied().take(100).take_while(|&byte| byte != b'>').collect();
    let head = String::from_utf8_lossy(&head).to_ascii_lowercase().replace('\'', "\"");
    head.starts_with("<?xml") && (head.contains("\"iso-8859-1\"") || head.contains("\"windows-1252\""))
}

/// Windows-1252, which differs from Latin-1 only where that has control characters.
fn western(byte: u8) -> char {
    const FROM_0X80: &str = "€\u{81}‚ƒ„…†‡ˆ‰Š‹Œ\u{8d}Ž\u{8f}\u{90}‘’“”•–—˜™š›œ\u{9d}žŸ";
    byte.checked_sub(0x80).and_then(|index| FROM_0X80.chars().nth(index.into())).unwrap_or(byte.into())
}
