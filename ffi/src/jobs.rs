//! Where parallel systems run.

use std::any::Any;
use std::ffi::c_void;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::{Arc, Mutex, PoisonError};

use samestep_core::{Jobs, MAX_THREADS};

use crate::arguments::{User, required, ss_user};
use crate::client::{self, ss_client};
use crate::sim::{ss_sim, write};
use crate::status::{Error, Outcome, guard, ss_status};

fn require_threads(threads: usize) -> Outcome {
    if threads <= MAX_THREADS {
        return Ok(());
    }
    let cause = format!("{threads} threads is over the limit of {MAX_THREADS}");
    Err(Error::new(ss_status::SS_LIMIT, cause))
}

/// Runs parallel systems on at most 256 threads, the caller's included; 0 is one for each core.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ss_sim_set_threads(sim: *mut ss_sim, threads: usize) -> ss_status {
    guard(|| {
        require_threads(threads)?;
        // SAFETY: C passes null or a simulation.
        unsafe { write(sim) }.map(|mut sim| sim.set_threads(threads))
    })
}

/// `ss_sim_set_threads` for every world that a client has or creates later.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ss_client_set_threads(
    client: *mut ss_client,
    threads: usize,
) -> ss_status {
    guard(|| {
        require_threads(threads)?;
        // SAFETY: C passes null or a client.
        unsafe { client::write(client) }.map(|mut held| held.client.set_threads(threads))
    })
}

/// Forces how many entity indices each parallel job covers, so that a test can vary the splits and
/// make a small world run in parallel. Zero lets the library choose.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ss_sim_set_job_size(sim: *mut ss_sim, indices: usize) -> ss_status {
    guard(|| {
        // SAFETY: C passes null or a simulation.
        unsafe { write(sim) }.map(|mut sim| sim.set_job_size((indices > 0).then_some(indices)))
    })
}

/// One piece of parallel work.
pub type ss_job = Option<unsafe extern "C" fn(context: *mut c_void, number: usize)>;

/// An engine's job system.
pub type ss_run_jobs = Option<
    unsafe extern "C" fn(user: *mut c_void, count: usize, job: ss_job, context: *mut c_void),
>;

/// Runs parallel systems on the engine's job system, which can run `workers` jobs at once.
///
/// `run` must call `job(context, number)` once for each number below `count`, on any threads and in
/// any order, and return when all those calls have.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ss_sim_set_jobs(
    sim: *mut ss_sim,
    workers: usize,
    run: ss_run_jobs,
    user: Option<&ss_user>,
) -> ss_status {
    let user = User::new(user);
    guard(|| {
        let jobs = engine_jobs(workers, run, user)?;
        // SAFETY: C passes null or a simulation.
        unsafe { write(sim) }.map(|mut sim| sim.set_jobs(jobs))
    })
}

/// `ss_sim_set_jobs` for every world that a client has or creates later.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ss_client_set_jobs(
    client: *mut ss_client,
    workers: usize,
    run: ss_run_jobs,
    user: Option<&ss_user>,
) -> ss_status {
    let jobs = engine_jobs(workers, run, User::new(user));
    guard(|| {
        // SAFETY: C passes null or a client.
        unsafe { client::write(client) }?.client.set_jobs(jobs?);
        Ok(())
    })
}

fn engine_jobs(workers: usize, run: ss_run_jobs, user: User) -> Outcome<Arc<dyn Jobs>> {
    let workers = workers.clamp(1, MAX_THREADS);
    Ok(Arc::new(EngineJobs { workers, run: required(run, "run")?, user }))
}

struct EngineJobs {
    workers: usize,
    run: unsafe extern "C" fn(*mut c_void, usize, ss_job, *mut c_void),
    user: User,
}

struct Work<'a> {
    job: &'a (dyn Fn(usize) + Sync),
    /// A panic must not unwind through the engine's stack frames, so it is stored and resumed
    /// afterwards.
    panic: Mutex<Option<Box<dyn Any + Send>>>,
}

unsafe extern "C" fn run_one(context: *mut c_void, number: usize) {
    // SAFETY: the engine passes back the context that `run` gave it, before `run` returns.
    let work = unsafe { &*context.cast::<Work<'_>>() };
    if let Err(panic) = catch_unwind(AssertUnwindSafe(|| (work.job)(number))) {
        work.panic.lock().unwrap_or_else(PoisonError::into_inner).get_or_insert(panic);
    }
}

impl Jobs for EngineJobs {
    fn workers(&self) -> usize {
        self.workers
    }

    fn run(&self, count: usize, job: &(dyn Fn(usize) + Sync)) {
        let work = Work { job, panic: Mutex::default() };
        // SAFETY: C gave this callback for this data, and is done with the work when it returns.
        unsafe {
            (self.run)(self.user.data(), count, Some(run_one), (&raw const work).cast_mut().cast())
        };
        if let Some(panic) = work.panic.into_inner().unwrap_or_else(PoisonError::into_inner) {
            resume_unwind(panic);
        }
    }
}
