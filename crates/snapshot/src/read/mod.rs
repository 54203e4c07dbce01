//! Takes one file apart. A file that is malformed anywhere gives no object, since part of a list would mislead.

mod json;
mod long_list;
mod object;
mod scalar;
mod source;
mod yaml;

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::io::{self, Read, Seek};

use futures::FutureExt;
use serde::Deserialize;
use serde_json::Value;

use self::long_list::{LongList, PIECE_BYTES};
use self::object::Sorter;
pub use self::source::Source;
use crate::header::{FORMAT, Header};
use crate::pick::UNPACK_FIRST;
use crate::{Part, Place};

/// Of gzip, zip, xz and zstd.
const ARCHIVE_STARTS: [&[u8]; 4] = [b"\x1f\x8b", b"PK\x03\x04", b"\xfd7zXZ", b"\x28\xb5\x2f\xfd"];

/// An object as JSON, and the line where it starts in its file.
struct Item<'a> {
    line: usize,
    json: Cow<'a, str>,
}

/// A list, or a single object as a list of one.
#[derive(Default)]
struct Document<'a> {
    /// The list's own, which its items may lack.
    item_type: Type,
    items: Vec<Item<'a>>,
    is_list: bool,
    header: Option<Value>,
    has_more_pages: bool,
}

#[derive(Clone, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Type {
    api_version: Option<String>,
    kind: Option<String>,
}

struct Malformed {
    line: Option<usize>,
    reason: String,
}

impl Malformed {
    fn whole(reason: impl Into<String>) -> Self {
        Self { line: None, reason: reason.into() }
    }
}

impl Type {
    /// The type of a list's items, if this is a list's.
    fn of_items(&self) -> Option<Self> {
        let kind = self.kind.as_deref()?.strip_suffix("List")?;
        Some(Self { kind: Some(kind.to_owned()).filter(|kind| !kind.is_empty()), ..self.clone() })
    }
}

/// For a file that never has to be waited for. After an error, the parts given must not be used.
pub fn read(file: impl Read + Seek, place: &Place, on_part: &mut dyn FnMut(Part)) -> io::Result<()> {
    read_source(file, place, on_part, |_| {}).now_or_never().unwrap_or(Err(io::ErrorKind::WouldBlock.into()))
}

/// The same for any file. `on_progress` hears how much of it is done, from 0 to 1.
pub async fn read_source(
    mut file: impl Source,
    place: &Place,
    on_part: &mut dyn FnMut(Part),
    on_progress: fn(f32),
) -> io::Result<()> {
    let size = usize::try_from(file.size()?).map_err(io::Error::other)?;
    let may_be_long_list = size > PIECE_BYTES && matches!(place, Place::Loose | Place::Inspected { .. });
    if may_be_long_list && (LongList { file: &mut file, size, on_progress }).read(place.namespace(), on_part).await? {
        return Ok(());
    }
    let mut bytes = vec![0; size];
    file.restart()?;
    file.fill(&mut bytes).await?;
    read_whole(&bytes, place, on_part, on_progress);
    Ok(())
}

fn read_whole(bytes: &[u8], place: &Place, on_part: &mut dyn FnMut(Part), on_progress: fn(f32)) {
    let (text, _, is_garbled) = encoding_rs::UTF_8.decode(bytes);
    let taken = match ARCHIVE_STARTS.iter().any(|start| bytes.starts_with(start)) {
        true if matches!(place, Place::Import { .. }) => {
            Err(Malformed::whole("It is a workbook or an archive. Save the sheet as CSV UTF-8, or unpack the archive."))
        }
        true => Err(Malformed::whole(UNPACK_FIRST)),
        false => take_apart(without_fence(&text), is_garbled, place, on_part, on_progress),
    };
    if let Err(Malformed { line, reason }) = taken {
        on_part(Part::Failure { line, reason, resources: resources_named_in(&text) });
    }
}

/// A broken file still shows what it was about, and those lists are then known to have holes.
fn resources_named_in(text: &str) -> BTreeSet<String> {
    let kinds = text.split("kind").skip(1).filter_map(|rest| {
        let value = rest.trim_start_matches('"').strip_prefix(':')?.trim_start_matches([' ', '"']);
        value.split(|c: char| !c.is_ascii_alphanumeric()).next()
    });
    let kinds: BTreeSet<&str> = kinds.map(|kind| kind.trim_end_matches("List")).collect();
    kinds.into_iter().filter_map(|kind| Type { api_version: None, kind: Some(kind.into()) }.resource()).collect()
}

fn take_apart(
    text: &str,
    is_garbled: bool,
    place: &Place,
    on_part: &mut dyn FnMut(Part),
    on_progress: fn(f32),
) -> Result<(), Malformed> {
    let is_json = text.trim_start().starts_with(['{', '[']);
    let documents = match place {
        Place::Timestamp => {
            text.lines().filter_map(gathering_time).map(Part::Time).for_each(on_part);
            return Ok(());
        }
        _ if is_garbled || text.contains('\0') => Err(Malformed {
            line: text.lines().position(|line| line.contains(['\u{fffd}', '\0'])).map(|at| at + 1),
            reason: "It is not text in UTF-8, or in UTF-16 with a byte-order mark. Save it again as UTF-8.".into(),
        }),
        Place::Import { is_sheet } if is_sheet.unwrap_or_else(|| !is_json && !text.lines().any(is_type_line)) => {
            on_part(Part::Sheet(text.into()));
            return Ok(());
        }
        _ if text.trim().is_empty() => Err(Malformed::whole("It is empty.")),
        _ if starts_with_log_line(text) => Err(Malformed {
            line: Some(1),
            reason:
                "It starts with a message from oc, not with data. Delete that line, or save the output without 2>&1."
                    .into(),
        }),
        _ if is_json => json::documents(text),
        _ => yaml::documents(text, on_progress).map_err(|fault| blame_hard_space(text).unwrap_or(fault)),
    }?;
    if let Place::Import { .. } = place {
        refuse_pages(&documents)?;
        documents.into_iter().for_each(|document| object::take_manifests(document, on_part));
        return Ok(());
    }
    headers(&documents)?.into_iter().for_each(&mut *on_part);

    let (total, mut done) = (documents.iter().map(|document| document.items.len()).sum::<usize>() as f32, 0.0);
    for document in documents {
        let mut sorter = Sorter::new(&document, place.namespace());
        for item in document.items {
            done += 1.0;
            // Parsing YAML is most of its work, and has told its own progress.
            on_progress(if is_json { done / total } else { 1.0 });
            sorter.add(&item, on_part);
        }
        sorter.finish(on_part);
    }
    Ok(())
}

fn refuse_pages(documents: &[Document<'_>]) -> Result<(), Malformed> {
    if documents.iter().any(|document| document.has_more_pages) {
        return Err(Malformed::whole(
            "It is only one page of a longer list. Save it with oc get, which reads them all.",
        ));
    }
    Ok(())
}

/// Fails if the documents cannot be part of a snapshot.
fn headers(documents: &[Document<'_>]) -> Result<Vec<Part>, Malformed> {
    refuse_pages(documents)?;
    documents.iter().filter_map(|each| each.header.clone()).map(|each| Ok(Part::Header(header(each)?.into()))).collect()
}

fn is_type_line(line: &str) -> bool {
    ["apiVersion:", "kind:"].iter().any(|key| line.trim_start_matches([' ', '-']).starts_with(key))
}

/// Such as "I0102 10:00:00.000001 … Waited for 1.1s", or a deprecation warning.
fn starts_with_log_line(text: &str) -> bool {
    let is_klog =
        matches!(text.as_bytes(), [b'I' | b'W' | b'E', b'0' | b'1', b'0'..=b'9', b'0'..=b'3', b'0'..=b'9', b' ', ..]);
    is_klog || text.starts_with("Warning: ") || text.starts_with("Error from server")
}

/// As pasted from a bug report. The lines keep their numbers.
fn without_fence(text: &str) -> &str {
    let inside = text.strip_prefix("```").and_then(|rest| rest.trim_end().strip_suffix("```"));
    inside.map_or(text, |inside| inside.trim_start_matches(char::is_alphabetic))
}

/// Web pages and mail turn spaces into these, and the parser then complains of something else.
fn blame_hard_space(text: &str) -> Option<Malformed> {
    let line =
        text.lines().position(|line| line.trim_start_matches(' ').starts_with('\u{a0}') || line.contains(":\u{a0}"))?
            + 1;
    Some(Malformed { line: Some(line), reason: "It has a no-break space where YAML needs a plain one.".into() })
}

fn header(header: Value) -> Result<Header, Malformed> {
    match header.get("format").and_then(Value::as_u64) {
        Some(format) if format > FORMAT.into() => Err(Malformed::whole(format!(
            "It is in format {format}, from a newer Shiftmeter. This one reads up to format {FORMAT}."
        ))),
        _ => serde_json::from_value(header)
            .map_err(|error| Malformed::whole(format!("Its member “shiftmeter” cannot be read: {error}."))),
    }
}

/// From Go's "2027-01-02 10:00:00.5 +0000 UTC m=+0.1".
fn gathering_time(line: &str) -> Option<i64> {
    let mut words = line.split_whitespace();
    let (date, time, (hours, minutes)) = (words.next()?, words.next()?, words.next()?.split_at_checked(3)?);
    model::clock::parse(&format!("{date}T{time}{hours}:{minutes}"))
}
