//! The game's own functions, steps and target checks.

use std::cell::RefCell;
use std::ffi::{c_char, c_void};
use std::ptr;

use spellwire::{Call, Extensions, Orders, Target};

use crate::*;

/// A word that the game adds to the rules. Start from `sw_extension`.
#[repr(C)]
#[derive(Debug)]
pub struct SwExtension {
    /// The size of this struct.
    pub size: usize,
    /// What the rules call it.
    pub name: *const c_char,
    /// An `SwExtensionKind`.
    pub kind: u32,
    /// How many arguments a function takes.
    pub arity: u32,
    /// Runs it, on the thread that called the world. A function returns its value, and a target check
    /// 0 to refuse. `info` and `call` last until it returns.
    pub callback: Option<
        unsafe extern "C" fn(user: *mut c_void, info: *const SwCallInfo, call: *mut SwCall) -> f64,
    >,
    /// Passed to the callbacks.
    pub user: *mut c_void,
    /// If set, it is called once, when no loader, rules or world needs `user` any more. It is not
    /// called if adding the extension fails.
    pub release: Option<unsafe extern "C" fn(user: *mut c_void)>,
}

/// Where the rules use an extension.
#[repr(u32)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SwExtensionKind {
    /// `name(a, b)` in a formula. Clients call it too.
    Function = 0,
    /// `{ call = "name" }`, on the server.
    Step = 1,
    /// `{ target = "actor", check = "name" }`, on the server.
    TargetCheck = 2,
}

/// Where an extension was called from.
#[repr(C)]
#[derive(Debug)]
pub struct SwCallInfo {
    /// The size of this struct, as the library knows it.
    pub size: usize,
    /// The attribute's actor, the effect's target or the ability's owner.
    pub holder: SwActor,
    /// The instigator.
    pub source: SwActor,
    /// The actor that the step is acting on, else the first of the targets.
    pub target: SwActor,
    /// The level of the effect or ability.
    pub level: f64,
    /// `amount`.
    pub amount: f64,
    /// A function's arguments.
    pub arguments: *const f64,
    /// How many there are.
    pub argument_count: usize,
    /// The point of the data that a target check is to judge, or null.
    pub point: *const SwVec3,
}

/// A running extension's way to read the world and, in a step, to give it orders. The world carries
/// those out when the step returns.
#[derive(Debug)]
pub struct SwCall {
    // These are borrowed for the callback alone, which C has no way to say.
    call: &'static Call<'static>,
    data: Option<&'static Target>,
    orders: Option<RefCell<&'static mut Orders>>,
}

/// The caller's pointer, which is released when the last callback that needs it goes.
pub(crate) struct UserData {
    pub pointer: *mut c_void,
    pub release: Option<unsafe extern "C" fn(*mut c_void)>,
}

// The caller's callbacks must suit the threads on which the caller uses its worlds.
unsafe impl Send for UserData {}
unsafe impl Sync for UserData {}

impl Drop for UserData {
    fn drop(&mut self) {
        if let Some(release) = self.release {
            unsafe { release(self.pointer) }
        }
    }
}

struct Hook {
    callback: unsafe extern "C" fn(*mut c_void, *const SwCallInfo, *mut SwCall) -> f64,
    user: UserData,
}

impl Hook {
    unsafe fn run(
        &self,
        call: &Call<'_>,
        arguments: &[f64],
        data: Option<&Target>,
        orders: Option<&mut Orders>,
    ) -> f64 {
        let point = data.and_then(Target::as_point).map(SwVec3::from);
        let info = SwCallInfo {
            size: size_of::<SwCallInfo>(),
            holder: write_actor(call.holder),
            source: write_actor(call.source),
            target: write_actor(data.map_or(call.target, |it| it.as_actors().first().copied())),
            level: call.level,
            amount: call.amount,
            arguments: arguments.as_ptr(),
            argument_count: arguments.len(),
            point: point.as_ref().map_or(ptr::null(), ptr::from_ref),
        };
        let mut call = SwCall {
            call: &*ptr::from_ref(call).cast(),
            data: data.map(|it| &*ptr::from_ref(it)),
            orders: orders.map(|it| RefCell::new(&mut *ptr::from_mut(it))),
        };
        (self.callback)(self.user.pointer, &info, &mut call)
    }
}

impl SwExtension {
    pub(crate) unsafe fn add_to(&self, all: Extensions) -> Fallible<Extensions> {
        use SwExtensionKind::{Function, Step, TargetCheck};
        let name = text(self.name, "extension.name")?;
        let kind = choice(self.kind, &[Function, Step, TargetCheck], "SwExtensionKind")?;
        let hook = Hook {
            callback: self
                .callback
                .ok_or_else(|| SwStatus::Null.because("`extension.callback` is null"))?,
            user: UserData {
                pointer: self.user,
                release: self.release,
            },
        };
        Ok(match kind {
            Function => all.with_function(name, self.arity as usize, move |call, arguments| {
                hook.run(call, arguments, None, None)
            }),
            Step => all.with_step(name, move |call, orders| {
                _ = hook.run(call, &[], None, Some(orders))
            }),
            TargetCheck => all.with_target_check(name, move |call, data| {
                hook.run(call, &[], Some(data), None) != 0.0
            }),
        })
    }
}

unsafe fn ask(
    call: *mut SwCall,
    error: *mut SwError,
    body: impl FnOnce(&SwCall, &Ids) -> Fallible,
) -> SwStatus {
    guard(error, || {
        let call = required(call, "call")?;
        body(call, &Ids::new(call.call.world.rules()))
    })
}

unsafe fn order(
    call: *mut SwCall,
    error: *mut SwError,
    body: impl FnOnce(&mut Orders, &Ids) -> Fallible,
) -> SwStatus {
    ask(call, error, |call, ids| match &call.orders {
        Some(orders) => body(&mut **borrow(orders)?, ids),
        None => Err(SwStatus::NotAllowed.because("only a step can give orders")),
    })
}

/// The rules that the call runs under, as a new handle.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw_call_rules(
    call: *mut SwCall,
    out: *mut *mut SwRules,
    error: *mut SwError,
) -> SwStatus {
    ask(call, error, |_, ids| {
        create(out, || Ok(SwRules(ids.clone())))
    })
}

/// As `sw_world_read`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw_call_read(
    call: *mut SwCall,
    actor: SwActor,
    reading: u32,
    id: SwId,
    out: *mut f64,
    error: *mut SwError,
) -> SwStatus {
    ask(call, error, |call, ids| {
        answer(out, read_number(call.call.world, ids, actor, reading, id)?)
    })
}

/// Where an actor is.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw_call_position(
    call: *mut SwCall,
    actor: SwActor,
    out: *mut SwVec3,
    error: *mut SwError,
) -> SwStatus {
    ask(call, error, |call, _| {
        let actor = read_actor(actor)?;
        let position = call
            .call
            .world
            .locate(actor)
            .ok_or(spellwire::WorldError::NoSuchActor(actor))?;
        answer(out, position.into())
    })
}

/// Fills a buffer of `SwActor` with the current targets, or with those that a target check is to judge.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw_call_targets(
    call: *mut SwCall,
    out: *mut SwBuffer,
    error: *mut SwError,
) -> SwStatus {
    ask(call, error, |call, _| {
        fill(
            out,
            call.data
                .map_or(call.call.targets, Target::as_actors)
                .iter()
                .copied()
                .map(write_actor),
        )
    })
}

/// A field of the context. Its `field` is 0 if it is not set.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw_call_field(
    call: *mut SwCall,
    field: SwId,
    out: *mut SwField,
    error: *mut SwError,
) -> SwStatus {
    ask(call, error, |call, ids| {
        answer(out, SwField::of(Some(call.call.context), ids, field)?)
    })
}

/// Orders an effect. Without a source of its own, it has the step's.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw_call_apply(
    call: *mut SwCall,
    on: SwActor,
    spec: *const SwEffectSpec,
    error: *mut SwError,
) -> SwStatus {
    order(call, error, |orders, ids| {
        orders.apply(read_actor(on)?, SwEffectSpec::read(spec, ids)?);
        Ok(())
    })
}

/// Orders one modifier, with an `SwOperation`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw_call_modify(
    call: *mut SwCall,
    on: SwActor,
    attribute: SwId,
    operation: u32,
    value: f64,
    error: *mut SwError,
) -> SwStatus {
    order(call, error, |orders, ids| {
        orders.modify(
            read_actor(on)?,
            ids.read(attribute)?,
            read_operation(operation)?,
            value,
        );
        Ok(())
    })
}

/// Orders a gameplay event.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw_call_send(
    call: *mut SwCall,
    on: SwActor,
    event: SwId,
    value: f64,
    error: *mut SwError,
) -> SwStatus {
    order(call, error, |orders, ids| {
        orders.send(read_actor(on)?, ids.read(event)?, value);
        Ok(())
    })
}

/// Orders a one-shot cue.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw_call_cue(
    call: *mut SwCall,
    on: SwActor,
    cue: SwId,
    value: f64,
    error: *mut SwError,
) -> SwStatus {
    order(call, error, |orders, ids| {
        orders.cue(read_actor(on)?, ids.read(cue)?, value);
        Ok(())
    })
}

/// Orders an ability to start.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw_call_activate(
    call: *mut SwCall,
    on: SwActor,
    ability: SwId,
    error: *mut SwError,
) -> SwStatus {
    order(call, error, |orders, ids| {
        orders.activate(read_actor(on)?, ids.read(ability)?);
        Ok(())
    })
}

/// Orders an actor's removal, once all that is running has finished.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw_call_despawn(
    call: *mut SwCall,
    actor: SwActor,
    error: *mut SwError,
) -> SwStatus {
    order(call, error, |orders, _| {
        read_actor(actor).map(|actor| orders.despawn(actor))
    })
}

/// Changes `amount` for the steps that follow.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw_call_set_amount(
    call: *mut SwCall,
    amount: f64,
    error: *mut SwError,
) -> SwStatus {
    order(call, error, |orders, _| {
        orders.set_amount(amount);
        Ok(())
    })
}

/// Replaces the targets for the steps that follow.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw_call_set_targets(
    call: *mut SwCall,
    targets: *const SwActor,
    count: usize,
    error: *mut SwError,
) -> SwStatus {
    order(call, error, |orders, _| {
        read_actors(targets, count, "targets").map(|it| orders.set_targets(it))
    })
}
