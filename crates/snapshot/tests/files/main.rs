mod evidence;
mod formats;
mod support;
mod yaml;
