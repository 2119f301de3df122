//! The encodings of a tile layer's data.

use crate::document::{Field, Node};
use crate::error::{Quoted, Result, invalid, unsupported};
use base64::Engine;
use base64::engine::general_purpose::STANDARD_NO_PAD;
use flate2::bufread::{GzDecoder, ZlibDecoder};
use ruzstd::decoding::StreamingDecoder;
use std::borrow::Cow;
use std::io::{self, Read};

#[derive(Clone, Copy)]
pub(super) enum Packing {
    Csv,
    Base64,
    Zlib,
    Gzip,
    Zstd,
}

impl Packing {
    pub fn of(layer: &Node) -> Result<Self> {
        match (layer.or_default("encoding")?, layer.or_default("compression")?) {
            ("" | "csv", _) => Ok(Self::Csv),
            ("base64", "") => Ok(Self::Base64),
            ("base64", "zlib") => Ok(Self::Zlib),
            ("base64", "gzip") => Ok(Self::Gzip),
            ("base64", "zstd") => Ok(Self::Zstd),
            ("base64", other) => {
                Err(unsupported(format_args!("its compression is {}; use zlib, gzip, zstd or none", Quoted(other))))
            }
            (other, _) => Err(unsupported(format_args!("its encoding is {}; use csv or base64", Quoted(other)))),
        }
    }

    /// The cells of a layer or a chunk. It never unpacks more than the `count` that there should be.
    pub fn unpack(self, part: &Node, count: usize) -> Result<Cow<'_, [u32]>> {
        match (part.get("data"), self) {
            (Some(Node::Cells(cells)), _) => Ok(cells.into()),
            (Some(Node::Text(text)), Self::Csv) => csv(text).map(Cow::Owned),
            (Some(Node::Text(text)), _) => self.binary(text, count).map(Cow::Owned),
            (Some(Node::List(faults)), _) if !faults.is_empty() => Err(faults[0].unlike("a cell", u32::EXPECTED)),
            (Some(other), _) => Err(other.unlike("data", "a list of cells, or text")),
            (None, _) => Err(invalid("its data is missing")),
        }
    }

    fn binary(self, text: &str, count: usize) -> Result<Vec<u32>> {
        let digits: Vec<_> = text.trim().trim_end_matches('=').bytes().filter(|c| !c.is_ascii_whitespace()).collect();
        let packed = STANDARD_NO_PAD.decode(digits);
        let packed = packed.map_err(|error| invalid(format_args!("its data is not base64: {error}")))?;
        let mut bytes = Vec::new();
        let unpacked = self.decoder(&packed).and_then(|from| from.take(4 * count as u64 + 1).read_to_end(&mut bytes));
        unpacked.map_err(|error| invalid(format_args!("its compressed data is damaged: {error}")))?;
        if bytes.len() != 4 * count {
            let found = if bytes.len() > 4 * count { "more than" } else { "less than" };
            return Err(invalid(format_args!("its data unpacks to {found} the {count} cells that its size calls for")));
        }
        Ok(bytes.as_chunks().0.iter().map(|&cell| u32::from_le_bytes(cell)).collect())
    }

    fn decoder<'a>(self, packed: &'a [u8]) -> io::Result<Box<dyn Read + 'a>> {
        Ok(match self {
            Self::Csv | Self::Base64 => Box::new(packed),
            Self::Gzip => Box::new(GzDecoder::new(packed)),
            Self::Zlib => Box::new(ZlibDecoder::new(packed)),
            Self::Zstd => Box::new(StreamingDecoder::new(packed).map_err(io::Error::other)?),
        })
    }
}

fn csv(text: &str) -> Result<Vec<u32>> {
    let cell = |(index, word): (usize, &str)| {
        let fault = |_| invalid(format_args!("cell {index} is {}; it must be {}", Quoted(word.trim()), u32::EXPECTED));
        word.trim().parse().map_err(fault)
    };
    text.trim().split_terminator(',').enumerate().map(cell).collect()
}
