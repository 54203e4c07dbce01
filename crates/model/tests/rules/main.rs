mod change;
mod filter;
mod quantity;
mod quota;
mod selector;
mod support;
mod typed;
mod validate;
