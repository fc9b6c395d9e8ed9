//! Effect contexts and target data on the wire.

mod reference;
mod target;

use smallvec::SmallVec;
use spellwire::{AbilityId, ActorId, Context, FieldId, FieldKind, FieldValue, Rules, TagId, Vec3};
use spellwire_wire::{Archive, Fields, PackageMap, Reader, WireError, Writer};

use super::Dense;

/// Writes, reads and measures effect contexts and target data.
///
/// A context is a presence mask and the parts that are present. The mask has a bit for each of the
/// seven built-in parts and for each field of the ruleset's `[context]` table; a flag is its bit.
///
/// Actors travel as their indices in a [`PackageMap`]. Reading turns each back into the
/// [`ActorId`] under which the receiver keeps that actor's ability state. An actor that the
/// writer's or the reader's map lacks is absent.
///
/// ```
/// use spellwire::{ActorSpec, Context, FieldValue, Rules, Seed, World};
/// use spellwire_net::ContextCodec;
/// use spellwire_wire::PackageMap;
///
/// let rules: Rules = "context = { blocked = 'flag', critical = 'flag' }".parse()?;
/// let mage = World::new(rules.clone(), Seed(1)).spawn(ActorSpec::new())?;
/// let mut map = PackageMap::new();
/// map.assign(mage);
///
/// let mut context = Context::new().with_instigator(mage);
/// context.set(&rules, rules.field("critical")?, FieldValue::Flag)?;
///
/// let codec = ContextCodec::new(&rules, &map);
/// let bytes = codec.write(&context)?;
/// assert_eq!(bytes.len(), 3);
/// assert_eq!(codec.read(&bytes)?, context);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct ContextCodec<'a> {
    rules: &'a Rules,
    actors: Naming<'a>,
    exact: bool,
    instigator: bool,
    causer: bool,
}

/// How actors are named.
#[derive(Clone, Copy, Debug)]
enum Naming<'a> {
    Mapped(&'a PackageMap<ActorId>),
    Unmapped,
    Whole,
}

impl<'a> ContextCodec<'a> {
    /// A codec that names actors by their indices in `map`.
    pub fn new(rules: &'a Rules, map: &'a PackageMap<ActorId>) -> Self {
        Self {
            actors: Naming::Mapped(map),
            ..Self::unmapped(rules)
        }
    }

    /// A codec for tools that have no package map: an actor travels as its [`ActorId::index`], and
    /// is read as the first actor with that index.
    pub fn unmapped(rules: &'a Rules) -> Self {
        Self {
            rules,
            actors: Naming::Unmapped,
            exact: false,
            instigator: true,
            causer: true,
        }
    }

    /// Names actors by their whole ids.
    pub(crate) fn whole(rules: &'a Rules) -> Self {
        Self {
            actors: Naming::Whole,
            ..Self::unmapped(rules)
        }
    }

    /// Loses nothing at all.
    pub(crate) fn exact(rules: &'a Rules) -> Self {
        Self {
            exact: true,
            ..Self::whole(rules)
        }
    }

    /// Says whether the instigator is written. A reader needs no such setting.
    #[must_use]
    pub fn with_instigator(self, instigator: bool) -> Self {
        Self { instigator, ..self }
    }

    /// Says whether the causer is written. A reader needs no such setting.
    #[must_use]
    pub fn with_causer(self, causer: bool) -> Self {
        Self { causer, ..self }
    }

    /// The bytes of one context.
    ///
    /// # Errors
    ///
    /// As [`Self::wire`].
    pub fn write(&self, context: &Context) -> Result<Vec<u8>, WireError> {
        let mut bytes = Vec::new();
        self.wire(&mut Writer::new(&mut bytes), &mut context.clone())?;
        Ok(bytes)
    }

    /// The context that `bytes` holds.
    ///
    /// # Errors
    ///
    /// If the bytes are cut short, malformed, or more than one context.
    pub fn read(&self, bytes: &[u8]) -> Result<Context, WireError> {
        let mut reader = Reader::new(bytes);
        let mut context = Context::new();
        self.wire(&mut reader, &mut context)?;
        reader.finish().map(|()| context)
    }

    /// The one routine for a context, for use inside a message of the game's own.
    ///
    /// # Errors
    ///
    /// If the archive fails, a position is not finite, or the context lists too many actors.
    pub fn wire<A: Archive>(
        &self,
        archive: &mut A,
        context: &mut Context,
    ) -> Result<(), WireError> {
        let mut instigator = self.nameable(context.instigator().filter(|_| self.instigator));
        let mut causer = self.nameable(context.causer().filter(|_| self.causer));
        let mut ability = context.ability().map(Dense::position);
        let mut source_object = context.source_object();
        let mut actors = self.all_nameable(context.actors());
        let mut hit = context.hit();
        let mut origin = context.origin();
        let extension = |field| (field, context.get(self.rules, field));
        let mut extensions: SmallVec<[_; 4]> = self.rules.all().map(extension).collect();
        archive.masked(|fields| {
            self.optional_actor(fields, &mut instigator)?;
            self.optional_actor(fields, &mut causer)?;
            fields.option(&mut ability, A::varint)?;
            fields.option(&mut source_object, A::varint)?;
            fields.unless_default(&mut actors, |a, all| self.list(a, all, Context::MAX_ACTORS))?;
            fields.option(&mut hit, |a, hit| self.hit(a, hit))?;
            fields.option(&mut origin, |a, origin| self.vector(a, origin))?;
            extensions
                .iter_mut()
                .try_for_each(|(id, value)| self.extension(fields, *id, value))
        })?;
        if A::READING {
            *context = Context::new()
                .with_instigator(instigator)
                .with_causer(causer)
                .with_ability(ability.map(AbilityId::from_position))
                .with_source_object(source_object)
                .with_actors(actors.into_iter().flatten())
                .with_hit(hit)
                .with_origin(origin);
            for (field, value) in extensions {
                let outcome = value.map_or(Ok(()), |value| context.set(self.rules, field, value));
                outcome.map_err(|_| WireError::Invalid("a context field is not finite"))?;
            }
        }
        Ok(())
    }

    fn extension<A: Archive>(
        &self,
        fields: &mut Fields<'_, A>,
        field: FieldId,
        value: &mut Option<FieldValue>,
    ) -> Result<(), WireError> {
        fields.when(value.is_some(), |archive| {
            let blank = match self.rules.field_kind(field) {
                Some(FieldKind::Number) => FieldValue::Number(0.0),
                Some(FieldKind::Vector) => FieldValue::Vector(Vec3::ZERO),
                Some(FieldKind::Tag) => FieldValue::Tag(TagId::FIRST),
                _ => FieldValue::Flag,
            };
            match value.get_or_insert(blank) {
                FieldValue::Number(number) => archive.number(number),
                FieldValue::Vector(vector) => self.vector(archive, vector),
                FieldValue::Tag(tag) => super::id(archive, self.rules, tag),
                _ => Ok(()),
            }
        })
    }
}
