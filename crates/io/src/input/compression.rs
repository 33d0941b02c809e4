//! Picks a decompressor by a stream's first bytes. Each reads joined streams to their end.
//!
//! The crates that make this choice themselves link C libraries for zstd and xz, and set no limit
//! on their memory.

use std::io::{self, BufRead, BufReader, Chain, Cursor, Read};

use bzip2::bufread::MultiBzDecoder;
use flate2::bufread::MultiGzDecoder;
use lzma_rust2::XzReader;
use ruzstd::decoding::errors::{FrameDecoderError, ReadFrameHeaderError};
use ruzstd::decoding::{BlockDecodingStrategy, FrameDecoder};

/// The most history that a stream may ask its decoder to keep: enough for `zstd --ultra -22`,
/// `zstd --long` and `xz -9`.
const MAX_WINDOW_MIB: u32 = 128;

/// A stream with its first bytes put back.
type Source<R> = BufReader<Chain<Cursor<Vec<u8>>, R>>;

pub(crate) enum Decoder<R: Read> {
    Plain(Source<R>),
    Gzip(Box<MultiGzDecoder<Source<R>>>),
    Zstd(Box<ZstdFrames<Source<R>>>),
    Bzip2(Box<MultiBzDecoder<Source<R>>>),
    Xz(Box<XzReader<Source<R>>>),
}

impl<R: Read> Decoder<R> {
    pub(crate) fn new(mut source: R) -> io::Result<Self> {
        let mut head = Vec::new();
        source.by_ref().take(6).read_to_end(&mut head)?;
        let source = BufReader::new(Cursor::new(head.clone()).chain(source));
        Ok(match head[..] {
            [0x1F, 0x8B, ..] => Self::Gzip(MultiGzDecoder::new(source).into()),
            [0x28, 0xB5, 0x2F, 0xFD, ..] | [0x50..=0x5F, 0x2A, 0x4D, 0x18, ..] => {
                let mut frame = FrameDecoder::new();
                frame.set_max_window_size(u64::from(MAX_WINDOW_MIB) << 20);
                Self::Zstd(ZstdFrames { source, frame }.into())
            }
            [b'B', b'Z', b'h', b'1'..=b'9', ..] => Self::Bzip2(MultiBzDecoder::new(source).into()),
            [0xFD, b'7', b'z', b'X', b'Z', 0] => {
                // This limit, in KiB, also counts the decoder's own tables.
                Self::Xz(XzReader::new_mem_limit(source, true, (MAX_WINDOW_MIB + 1) << 10).into())
            }
            _ => Self::Plain(source),
        })
    }
}

impl<R: Read> Read for Decoder<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let (format, read) = match self {
            Self::Plain(source) => return source.read(buffer),
            Self::Gzip(decoder) => ("gzip", decoder.read(buffer)),
            Self::Zstd(decoder) => ("zstd", decoder.read(buffer)),
            Self::Bzip2(decoder) => ("bzip2", decoder.read(buffer)),
            Self::Xz(decoder) => ("xz", decoder.read(buffer)),
        };
        read.map_err(|error| match error.kind() {
            io::ErrorKind::Interrupted => error,
            io::ErrorKind::OutOfMemory => io::Error::other(format!(
                "past the limit of {MAX_WINDOW_MIB} MiB for the window of {format} data; \
                 unpack it with its own program, into a pipe if you like"
            )),
            _ => io::Error::other(format!("the {format} data is damaged or cut short: {error}")),
        })
    }
}

/// ruzstd decodes one frame, and leaves the next ones and the checksum to its caller.
pub(crate) struct ZstdFrames<R> {
    source: R,
    frame: FrameDecoder,
}

impl<R: BufRead> ZstdFrames<R> {
    fn start_frame(&mut self) -> io::Result<()> {
        match self.frame.reset(&mut self.source) {
            Err(FrameDecoderError::ReadFrameHeaderError(ReadFrameHeaderError::SkipFrame {
                length,
                ..
            })) => {
                let mut skipped = self.source.by_ref().take(length.into());
                io::copy(&mut skipped, &mut io::sink())?;
                if skipped.limit() == 0 { Ok(()) } else { Err(io::ErrorKind::UnexpectedEof.into()) }
            }
            Err(FrameDecoderError::WindowSizeTooBig { .. }) => {
                Err(io::ErrorKind::OutOfMemory.into())
            }
            started => started.map_err(io::Error::other),
        }
    }
}

impl<R: BufRead> Read for ZstdFrames<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while self.frame.can_collect() == 0 {
            if !self.frame.is_finished() {
                let one_block = BlockDecodingStrategy::UptoBlocks(1);
                self.frame.decode_blocks(&mut self.source, one_block).map_err(io::Error::other)?;
                continue;
            }
            let stated = self.frame.get_checksum_from_data();
            if stated.is_some() && stated != self.frame.get_calculated_checksum() {
                return Err(io::Error::other("its checksum is wrong"));
            }
            if self.source.fill_buf()?.is_empty() {
                return Ok(0);
            }
            self.start_frame()?;
        }
        self.frame.read(buffer)
    }
}
