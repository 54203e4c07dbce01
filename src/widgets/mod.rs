//! Parts that know nothing of Kubernetes.

pub mod bar;
pub mod button;
pub mod dialog;
pub mod field;
pub mod folded;
pub mod markup;
pub mod message;
pub mod panel;
pub mod popover;
pub mod table;
pub mod text;

pub mod toast;
