mod evidence;
mod formats;
mod long_lists;
mod support;
mod yaml;
