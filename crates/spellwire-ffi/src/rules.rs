//! Compiled rules, and their names.

use std::ffi::c_char;

use spellwire::{
    AbilityId, ArchetypeId, AttributeId, Definition, DisplayTable, DisplayValue, EffectId, FieldId,
    PhaseId, Rules, TagId,
};

use crate::*;

/// A checked, compiled ruleset. Any number of threads may use it. What is made from it keeps what it
/// needs, so it can be destroyed at any time.
#[derive(Debug)]
pub struct SwRules(pub(crate) Ids);

/// What holds for a whole ruleset.
#[repr(C)]
#[derive(Debug)]
pub struct SwRulesInfo {
    /// Equal for rulesets that say the same.
    pub hash: u64,
    /// Steps in a second.
    pub tick_rate: u32,
    /// Whether they have `[movement]`, so that actors walk.
    pub has_movement: SwBool,
}

unsafe fn ask(
    rules: *const SwRules,
    error: *mut SwError,
    body: impl FnOnce(&Ids) -> Fallible,
) -> SwStatus {
    guard(error, || body(&required(rules, "rules")?.0))
}

/// Compiles one text of TOML. An `SwLoader` takes several files, and gives every mistake in full.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw_rules_parse(
    toml: *const c_char,
    out: *mut *mut SwRules,
    error: *mut SwError,
) -> SwStatus {
    guard(error, || {
        create(out, || Ok(SwRules(Ids::new(&text(toml, "toml")?.parse()?))))
    })
}

/// Compiles a TOML file, or a folder of them, from the disk.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw_rules_load(
    path: *const c_char,
    out: *mut *mut SwRules,
    error: *mut SwError,
) -> SwStatus {
    guard(error, || {
        create(out, || {
            Ok(SwRules(Ids::new(&Rules::load(text(path, "path")?)?)))
        })
    })
}

/// Frees rules, and sets the pointer to null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw_rules_destroy(
    rules: *mut *mut SwRules,
    error: *mut SwError,
) -> SwStatus {
    guard(error, || destroy(rules, |_| Ok(())))
}

/// The hash and the tick rate.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw_rules_info(
    rules: *const SwRules,
    out: *mut SwRulesInfo,
    size: usize,
    error: *mut SwError,
) -> SwStatus {
    ask(rules, error, |Ids { rules, .. }| {
        let info = SwRulesInfo {
            hash: rules.hash(),
            tick_rate: rules.tick_rate().get(),
            has_movement: rules.has_movement().into(),
        };
        answer_struct(out, size, info)
    })
}

/// The id of the `SwKind` with this name. If there is none, the message suggests the nearest.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw_rules_find(
    rules: *const SwRules,
    kind: u32,
    name: *const c_char,
    out: *mut SwId,
    error: *mut SwError,
) -> SwStatus {
    ask(rules, error, |ids| {
        let (rules, name) = (&ids.rules, text(name, "name")?);
        let id = match choice(kind, &SwKind::ALL, "SwKind")? {
            SwKind::Attribute => ids.write(rules.attribute(name)?),
            SwKind::Effect => ids.write(rules.effect(name)?),
            SwKind::Ability => ids.write(rules.ability(name)?),
            SwKind::Tag => ids.write(rules.tag(name)?),
            SwKind::Archetype => ids.write(rules.archetype(name)?),
            SwKind::Phase => ids.write(rules.phase(name)?),
            SwKind::Field => ids.write(rules.field(name)?),
            SwKind::Shot => {
                let found = rules.shot_kinds().find(|&it| rules.shot_name(it) == name);
                let cause = format_args!("the rules have no shot named {name:?}");
                ids.write(found.ok_or_else(|| SwStatus::UnknownName.because(cause))?)
            }
        };
        answer(out, id)
    })
}

/// Fills a buffer of `SwId` with every id of an `SwKind`. Phases come in order, with `Abort` last.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw_rules_all(
    rules: *const SwRules,
    kind: u32,
    out: *mut SwBuffer,
    error: *mut SwError,
) -> SwStatus {
    ask(rules, error, |ids| {
        fill(out, ids.all(choice(kind, &SwKind::ALL, "SwKind")?))
    })
}

/// The name of an id, as text.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw_rules_name(
    rules: *const SwRules,
    id: SwId,
    out: *mut SwBuffer,
    error: *mut SwError,
) -> SwStatus {
    ask(rules, error, |ids| {
        let rules = &ids.rules;
        let name = match ids.kind(id)? {
            SwKind::Attribute => rules.name(ids.read::<AttributeId>(id)?),
            SwKind::Effect => rules.name(ids.read::<EffectId>(id)?),
            SwKind::Ability => rules.name(ids.read::<AbilityId>(id)?),
            SwKind::Tag => rules.name(ids.read::<TagId>(id)?),
            SwKind::Archetype => rules.name(ids.read::<ArchetypeId>(id)?),
            SwKind::Phase => rules.name(ids.read::<PhaseId>(id)?),
            SwKind::Field => rules.name(ids.read::<FieldId>(id)?),
            SwKind::Shot => rules.shot_name(ids.read(id)?),
        };
        fill_text(out, name)
    })
}

/// Whether `tag` is `ancestor`, or lies below it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw_rules_tag_matches(
    rules: *const SwRules,
    tag: SwId,
    ancestor: SwId,
    out: *mut SwBool,
    error: *mut SwError,
) -> SwStatus {
    ask(rules, error, |ids| {
        answer(
            out,
            ids.rules
                .tag_matches(ids.read(tag)?, ids.read(ancestor)?)
                .into(),
        )
    })
}

/// A value of a definition's `display` table, as text; empty if there is none. Dots in the key lead
/// into tables and lists: `icon`, `colours.0`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw_rules_display(
    rules: *const SwRules,
    id: SwId,
    key: *const c_char,
    out: *mut SwBuffer,
    error: *mut SwError,
) -> SwStatus {
    ask(rules, error, |ids| {
        let definition: Definition = match ids.kind(id)? {
            SwKind::Attribute => ids.read::<AttributeId>(id)?.into(),
            SwKind::Effect => ids.read::<EffectId>(id)?.into(),
            SwKind::Ability => ids.read::<AbilityId>(id)?.into(),
            SwKind::Archetype => ids.read::<ArchetypeId>(id)?.into(),
            SwKind::Tag | SwKind::Phase | SwKind::Field | SwKind::Shot => {
                return fill_text(out, "");
            }
        };
        match look_up(ids.rules.display(definition), text(key, "key")?) {
            Some(DisplayValue::Text(text)) => fill_text(out, text),
            Some(DisplayValue::Number(number)) => fill_text(out, number),
            Some(DisplayValue::Bool(truth)) => fill_text(out, truth),
            Some(DisplayValue::List(_) | DisplayValue::Table(_)) | None => fill_text(out, ""),
        }
    })
}

fn look_up<'a>(table: &'a DisplayTable, key: &str) -> Option<&'a DisplayValue> {
    let mut parts = key.split('.');
    let first = table.get(parts.next()?)?;
    parts.try_fold(first, |value, part| match value {
        DisplayValue::Table(table) => table.get(part),
        DisplayValue::List(list) => list.get(part.parse::<usize>().ok()?),
        DisplayValue::Text(_) | DisplayValue::Number(_) | DisplayValue::Bool(_) => None,
    })
}
