//! A worker thread of the pool. Dropping it joins the thread, so none outlives a plugin's code.

#[cfg(all(target_os = "linux", target_env = "gnu"))]
pub(super) use glibc::Worker;
#[cfg(not(all(target_os = "linux", target_env = "gnu")))]
pub(super) use standard::Worker;

/// `std::thread` leaves a thread-local destructor on the thread that starts another, and glibc
/// does not unload a library while one of its destructors waits.
#[cfg(all(target_os = "linux", target_env = "gnu"))]
#[allow(unsafe_code)]
mod glibc {
    use std::ffi::{CString, c_void};
    use std::io;
    use std::ptr::{null, null_mut};

    use rayon_core::ThreadBuilder;

    pub(crate) struct Worker(libc::pthread_t);

    impl Worker {
        pub(crate) fn start(worker: ThreadBuilder) -> io::Result<Self> {
            extern "C" fn run(worker: *mut c_void) -> *mut c_void {
                // SAFETY: `start` gave up this box to this thread.
                unsafe { Box::from_raw(worker.cast::<ThreadBuilder>()) }.run();
                null_mut()
            }
            let name = CString::new(worker.name().unwrap_or_default())?;
            let (mut thread, worker) = (0, Box::into_raw(Box::new(worker)));
            // SAFETY: a worker may be sent to another thread, and is freed here only if none started.
            unsafe {
                let error = libc::pthread_create(&mut thread, null(), run, worker.cast());
                if error != 0 {
                    drop(Box::from_raw(worker));
                    return Err(io::Error::from_raw_os_error(error));
                }
                libc::pthread_setname_np(thread, name.as_ptr());
            }
            Ok(Self(thread))
        }
    }

    impl Drop for Worker {
        fn drop(&mut self) {
            // SAFETY: the thread was started joinable, and only this joins it.
            unsafe { libc::pthread_join(self.0, null_mut()) };
        }
    }
}

#[cfg(not(all(target_os = "linux", target_env = "gnu")))]
mod standard {
    use std::thread::{Builder, JoinHandle};

    pub(crate) struct Worker(Option<JoinHandle<()>>);

    impl Worker {
        pub(crate) fn start(worker: rayon_core::ThreadBuilder) -> std::io::Result<Self> {
            let thread = Builder::new().name(worker.name().unwrap_or_default().to_owned());
            thread.spawn(|| worker.run()).map(|thread| Self(Some(thread)))
        }
    }

    impl Drop for Worker {
        fn drop(&mut self) {
            _ = self.0.take().map(JoinHandle::join);
        }
    }
}
