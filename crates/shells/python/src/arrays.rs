//! Texts and arrays from Python, as files. Arrays are read as any log is, so they mean the same.

use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use fusee::{Disk, Files};
use pyo3::FromPyObject;
use pyo3::pybacked::PyBackedBytes;

const ROWS_AT_ONCE: usize = 1024;

/// A name, the code of a type as in Python's `struct`, its width, and the values in the machine's order of bytes.
#[derive(FromPyObject)]
pub struct Array(String, char, usize, PyBackedBytes);

impl Array {
    fn bytes<const WIDTH: usize>(&self, row: usize) -> Option<[u8; WIDTH]> {
        self.3.as_chunks().0.get(row).copied()
    }

    /// A number has the fewest digits that tell it from its neighbours, so 0.1 is a tenth. Nothing past the end.
    fn write(&self, row: usize, text: &mut Vec<u8>) -> Option<()> {
        match self.1 {
            '?' => text.write_all(if self.bytes::<1>(row)? == [0] { b"0" } else { b"1" }),
            's' => text.write_all(self.3.chunks(self.2.max(1)).nth(row)?.split(|&byte| byte == 0).next()?),
            'q' => write!(text, "{}", i64::from_ne_bytes(self.bytes(row)?)),
            'Q' => write!(text, "{}", u64::from_ne_bytes(self.bytes(row)?)),
            'f' => write!(text, "{}", f32::from_ne_bytes(self.bytes(row)?)),
            _ => write!(text, "{}", f64::from_ne_bytes(self.bytes(row)?)),
        }
        .ok()
    }
}

struct Rows<'a> {
    arrays: &'a [Array],
    next: usize,
    text: io::Cursor<Vec<u8>>,
}

impl Read for Rows<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.text.position() == self.text.get_ref().len() as u64 {
            let mut text = std::mem::take(&mut self.text).into_inner();
            text.clear();
            'rows: for row in self.next..self.next + ROWS_AT_ONCE {
                for (array, left) in self.arrays.iter().zip((0..self.arrays.len()).rev()) {
                    let Some(()) = array.write(row, &mut text) else { break 'rows };
                    text.push(if left == 0 { b'\n' } else { b',' });
                }
            }
            (self.next, self.text) = (self.next + ROWS_AT_ONCE, io::Cursor::new(text));
        }
        self.text.read(buffer)
    }
}

/// The disk, and these in front of it.
pub struct Memory {
    pub texts: Vec<(PathBuf, String)>,
    /// The arrays of each have one length.
    pub logs: Vec<(PathBuf, Vec<Array>)>,
}

impl Memory {
    fn text(&self, path: &Path) -> Option<&str> {
        self.texts.iter().find(|(name, _)| name == path).map(|(_, text)| text.as_str())
    }
}

impl Files for Memory {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        self.text(path).map_or_else(|| Disk.read(path), |text| Ok(text.into()))
    }

    fn exists(&self, path: &Path) -> bool {
        self.text(path).is_some() || Disk.exists(path)
    }

    fn stream(&self, path: &Path) -> io::Result<Box<dyn Read + '_>> {
        let Some((_, arrays)) = self.logs.iter().find(|(name, _)| name == path) else { return Disk.stream(path) };
        let names: Vec<String> = arrays.iter().map(|array| format!("\"{}\"", array.0.replace('"', "\"\""))).collect();
        Ok(Box::new(Rows { arrays, next: 0, text: io::Cursor::new((names.join(",") + "\n").into()) }))
    }

    fn list(&self, folder: &Path, limit: usize) -> Option<Vec<PathBuf>> {
        Disk.list(folder, limit)
    }

    fn is_folder(&self, path: &Path) -> bool {
        Disk.is_folder(path)
    }

    fn base(&self) -> PathBuf {
        Disk.base()
    }
}
