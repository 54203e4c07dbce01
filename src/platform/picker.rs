//! The files that a user chooses or drops, each with its path. Nothing is read here.

use js_sys::{Array, Function, Promise};
use wasm_bindgen::{JsCast, JsValue};
use wasm_bindgen_futures::JsFuture;
use web_sys::{DataTransfer, File, FileList, FileSystemDirectoryEntry, FileSystemEntry, FileSystemFileEntry};

pub struct Offer {
    /// Holds a `/` if the file came as part of a folder.
    pub path: String,
    pub file: File,
}

impl Offer {
    pub fn of_text(name: &str, text: &str) -> Result<Self, String> {
        let file = File::new_with_str_sequence(&Array::of1(&text.into()), name)
            .map_err(|_| "The browser refused the text.")?;
        Ok(Self { path: name.into(), file })
    }
}

pub fn chosen(files: &FileList) -> Vec<Offer> {
    let offer = |file: File| {
        let in_folder =
            js_sys::Reflect::get(&file, &"webkitRelativePath".into()).ok().and_then(|path| path.as_string());
        Offer { path: in_folder.filter(|path| !path.is_empty()).unwrap_or_else(|| file.name()), file }
    };
    (0..files.length()).filter_map(|at| files.get(at)).map(offer).collect()
}

async fn called_back<T: JsCast>(mut start: impl FnMut(&Function, &Function)) -> Result<T, JsValue> {
    Ok(JsFuture::from(Promise::new(&mut |resolve, reject| start(&resolve, &reject))).await?.unchecked_into())
}

/// Must be called during the drop event, after which the browser takes the entries back.
pub fn dropped(transfer: &DataTransfer) -> impl Future<Output = Result<Vec<Offer>, JsValue>> + use<> {
    let (items, files) = (transfer.items(), transfer.files().map(|files| chosen(&files)).unwrap_or_default());
    let mut entries: Vec<FileSystemEntry> =
        (0..items.length()).filter_map(|at| items.get(at)?.webkit_get_as_entry().ok()?).collect();
    async move {
        if !entries.iter().any(FileSystemEntry::is_directory) {
            return Ok(files);
        }
        let mut offers = Vec::new();
        while let Some(entry) = entries.pop() {
            if entry.is_file() {
                let file = called_back(|done, failed| {
                    entry.unchecked_ref::<FileSystemFileEntry>().file_with_callback_and_callback(done, failed)
                });
                offers.push(Offer { file: file.await?, path: entry.full_path().trim_start_matches('/').into() });
                continue;
            }
            // A folder is listed in batches, until an empty one.
            let folder = entry.unchecked_ref::<FileSystemDirectoryEntry>().create_reader();
            loop {
                let batch: Array =
                    called_back(|done, failed| _ = folder.read_entries_with_callback_and_callback(done, failed))
                        .await?;
                if batch.length() == 0 {
                    break;
                }
                entries.extend(batch.iter().map(JsCast::unchecked_into));
            }
        }
        Ok(offers)
    }
}
