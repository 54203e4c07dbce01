//! Where a file's bytes come from.

use std::io::{self, Read, Seek, SeekFrom};

/// A file that can be gone through from its start, more than once.
pub trait Source {
    fn size(&mut self) -> io::Result<u64>;

    fn restart(&mut self) -> io::Result<()>;

    /// Fails unless there are enough bytes left to fill `room`.
    fn fill(&mut self, room: &mut [u8]) -> impl Future<Output = io::Result<()>>;
}

impl<F: Read + Seek> Source for F {
    fn size(&mut self) -> io::Result<u64> {
        self.seek(SeekFrom::End(0))
    }

    fn restart(&mut self) -> io::Result<()> {
        self.rewind()
    }

    async fn fill(&mut self, room: &mut [u8]) -> io::Result<()> {
        self.read_exact(room)
    }
}
