#![no_main]

libfuzzer_sys::fuzz_target!(|data: &[u8]| spellwire_fuzz::folders(data));
