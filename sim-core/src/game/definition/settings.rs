//! Typed handles to settings.

use std::marker::PhantomData;

use samestep_config::{Config, Key, SettingValue};

use crate::math::Fixed;

mod sealed {
    pub trait Scalar: Copy {
        fn raw(self) -> i64;
        fn text(raw: i64) -> String;
        fn wrap(self) -> super::SettingValue;
        fn unwrap(value: &super::SettingValue) -> Option<Self>;
    }
}

/// `bool`, `i64` or [`Fixed`].
pub trait SettingType: sealed::Scalar {}

macro_rules! setting_types {
    ($($ty:ty: $variant:ident, $raw:expr, $store:expr, $load:expr, $text:expr;)+) => {$(
        impl SettingType for $ty {}

        impl sealed::Scalar for $ty {
            fn raw(self) -> i64 {
                $raw(self)
            }

            fn text(raw: i64) -> String {
                $text(raw)
            }

            fn wrap(self) -> SettingValue {
                SettingValue::$variant($store(self))
            }

            #[inline]
            fn unwrap(value: &SettingValue) -> Option<Self> {
                if let SettingValue::$variant(stored) = *value { Some($load(stored)) } else { None }
            }
        }
    )+};
}
setting_types! {
    bool: Bool, i64::from, bool::from, bool::from, |raw: i64| raw.to_string();
    i64: Integer, i64::from, i64::from, i64::from, |raw: i64| raw.to_string();
    Fixed: Fixed, Fixed::raw, Fixed::raw, Fixed::from_raw, |raw| Fixed::from_raw(raw).to_string();
}

/// A handle to a setting that is part of the fingerprint.
#[derive(Clone, Copy, Debug)]
pub struct Setting<T> {
    pub(crate) id: &'static str,
    key: Key,
    ty: PhantomData<T>,
}

impl<T: SettingType> Setting<T> {
    /// Names the setting with this ID, which some module must declare.
    pub const fn new(id: &'static str) -> Self {
        Self { id, key: Key::of(id), ty: PhantomData }
    }

    #[inline]
    pub(crate) fn read(self, config: &Config, local: bool) -> T {
        let setting = config.setting(self.key).filter(|setting| setting.is_local() == local);
        let value = setting.and_then(|setting| T::unwrap(setting.value()));
        value.unwrap_or_else(|| panic!("{}: no such setting has been declared", self.id))
    }
}

/// A handle to a local setting, which may differ between machines. Systems cannot read it.
#[derive(Clone, Copy, Debug)]
pub struct LocalSetting<T>(pub(crate) Setting<T>);

impl<T: SettingType> LocalSetting<T> {
    /// Names the local setting with this ID, which some module must declare.
    pub const fn new(id: &'static str) -> Self {
        Self(Setting::new(id))
    }
}

/// A handle to a setting that holds text.
#[derive(Clone, Copy, Debug)]
pub struct TextSetting(pub(crate) Key);
