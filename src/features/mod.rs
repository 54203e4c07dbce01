//! What several pages share. A feature draws what the store holds by the model's rules, and knows no page.

pub mod audit;
pub mod availability;
pub mod bulk;
pub mod console;
pub mod diff;
pub mod drain;
pub mod editor;
pub mod files;
pub mod footprints;
pub mod lazy;
pub mod links;
pub mod list;
pub mod object_panel;
pub mod placement;
pub mod places;
pub mod pods;
pub mod pools;
pub mod requested;
pub mod review;
pub mod rights;
pub mod save;
pub mod tones;
pub mod used_by;
pub mod yaml;
