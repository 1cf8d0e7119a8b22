//! One call from Python: its limits, its threads, Ctrl-C, and exceptions from its callables.
//!
//! Python code only ever runs on the calling thread, where its context variables, debugger and
//! signal handlers are. So a search either runs on other threads while the caller watches it, or,
//! if it has callables to ask, on the calling thread alone.

use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};
use std::thread;
use std::time::Duration;

use gridrule::Error;
use gridrule::search::{Cancel, Limits, Progress, Stats};
use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;

use crate::errors::exception;

/// How soon Ctrl-C is noticed.
const TICK: Duration = Duration::from_millis(20);
/// What the command gives its threads, so that work which fits there fits here.
const STACK_BYTES: usize = 8 << 20;

pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Limits whose values Python has checked, and who hears of progress.
#[pyclass(frozen, module = "gridrule._native")]
#[derive(Default)]
pub struct Budget {
    limits: Limits,
    progress: Option<Py<PyAny>>,
}

#[pymethods]
impl Budget {
    #[new]
    fn new(
        timeout: Option<f64>,
        memory: Option<usize>,
        max_nodes: Option<u64>,
        threads: Option<usize>,
        progress: Option<Py<PyAny>>,
    ) -> Self {
        // A time too long to hold is no limit.
        let timeout = timeout.and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
        let limits = timeout.into_iter().fold(Limits::new(), Limits::timeout);
        let limits = memory.into_iter().fold(limits, Limits::memory);
        let limits = max_nodes.into_iter().fold(limits, Limits::max_nodes);
        Self { limits: threads.into_iter().fold(limits, Limits::threads), progress }
    }
}

/// Keeps the first exception that Python raises during a search, and stops the search.
#[derive(Default)]
pub struct Trap {
    caught: OnceLock<PyErr>,
    cancel: Cancel,
}

impl Trap {
    /// `None` if `call` raises. After that, nothing more is called.
    pub fn call<T>(&self, call: impl FnOnce(Python<'_>) -> PyResult<T>) -> Option<T> {
        if self.is_sprung() {
            return None;
        }
        let spring = |error| {
            self.caught.get_or_init(|| error);
            self.cancel.cancel();
        };
        Python::attach(|py| call(py).map_err(spring).ok())
    }

    pub fn is_sprung(&self) -> bool {
        self.caught.get().is_some()
    }

    fn raise(&self, py: Python<'_>) -> PyResult<()> {
        self.caught.get().map_or(Ok(()), |error| Err(error.clone_ref(py)))
    }
}

/// What the calling thread attends to while a search runs.
struct Watcher {
    trap: Arc<Trap>,
    listener: Option<Py<PyAny>>,
    unheard: Mutex<Option<Progress>>,
}

impl Watcher {
    fn tick(&self) {
        let unheard = lock(&self.unheard).take();
        self.trap.call(|py| {
            // Callables that are written in C never offer the lock to other threads.
            py.detach(|| ());
            py.check_signals()?;
            let Some((listener, it)) = self.listener.as_ref().zip(unheard) else { return Ok(()) };
            let Stats { expanded, generated, elapsed, peak_bytes, .. } = it.stats;
            let (seconds, bound) = (elapsed.as_secs_f64(), it.lower_bound);
            let figures = (expanded, generated, seconds, peak_bytes, it.cost, it.value, bound);
            listener.call1(py, figures).map(drop)
        });
    }
}

pub struct Session {
    limits: Limits,
    watcher: Arc<Watcher>,
    is_on_calling_thread: bool,
}

impl Session {
    pub fn new(py: Python<'_>, budget: &Budget) -> Self {
        let trap = Arc::<Trap>::default();
        let limits = budget.limits.clone().cancel_on(&trap.cancel);
        let listener = budget.progress.as_ref().map(|listener| listener.clone_ref(py));
        let watcher = Arc::new(Watcher { trap, listener, unheard: Mutex::default() });
        Self { limits, watcher, is_on_calling_thread: false }
    }

    /// The trap for a callable's exceptions. The search will run on the calling thread.
    pub fn admit_callable(&mut self) -> Arc<Trap> {
        self.is_on_calling_thread = true;
        self.watcher.trap.clone()
    }

    fn limits(&self) -> Limits {
        let (watcher, ticks) = (self.watcher.clone(), self.is_on_calling_thread);
        let limits = self.limits.clone().on_progress(move |progress| {
            *lock(&watcher.unheard) = Some(*progress);
            if ticks {
                watcher.tick();
            }
        });
        if self.is_on_calling_thread { limits.threads(1) } else { limits }
    }

    /// For a search that is nearly all Python: giving up the lock between two calls would cost a
    /// wait for it at each, and the interpreter shares it with other threads anyway.
    pub fn run_attached<T>(&self, py: Python<'_>, work: impl FnOnce(Limits) -> T) -> PyResult<T> {
        let result = work(self.limits());
        self.watcher.trap.raise(py).map(|()| result)
    }

    /// Does one piece of work without the interpreter's lock.
    pub fn run<T: Send>(
        &self,
        py: Python<'_>,
        work: impl FnOnce(Limits) -> Result<T, Error> + Send,
    ) -> PyResult<T> {
        Ok(self.run_all(py, std::iter::once(work))?.remove(0))
    }

    /// Does pieces of work side by side, taking them in order. The first failure ends them all.
    pub fn run_all<T: Send, W: FnOnce(Limits) -> Result<T, Error> + Send>(
        &self,
        py: Python<'_>,
        jobs: impl ExactSizeIterator<Item = W> + Send,
    ) -> PyResult<Vec<T>> {
        let lanes = self.limits().thread_count().min(jobs.len());
        let (limits, trap) = (self.limits().shared_among(lanes), &self.watcher.trap);
        let (jobs, done, failure) =
            (Mutex::new(jobs.enumerate()), Mutex::new(Vec::new()), OnceLock::new());
        let next = || lock(&jobs).next().filter(|_| !trap.cancel.is_cancelled());
        let lane = || {
            while let Some((index, job)) = next() {
                match job(limits.clone()) {
                    Ok(result) => lock(&done).push((index, result)),
                    Err(error) => {
                        failure.get_or_init(|| error);
                        trap.cancel.cancel();
                    }
                }
            }
        };
        py.detach(|| {
            if self.is_on_calling_thread {
                lane();
                return Ok(());
            }
            self.watch(lanes, limits.thread_count(), &lane)
        })?;
        trap.raise(py)?;
        if let Some(error) = failure.into_inner() {
            return Err(exception(error));
        }
        let mut done = std::mem::take(&mut *lock(&done));
        done.sort_by_key(|&(index, _)| index);
        Ok(done.into_iter().map(|(_, result)| result).collect())
    }

    /// Runs `lane` in each of `lanes` pools of `threads`, and watches until all have ended.
    ///
    /// The pools last for one call. Rayon's global one would be left without its threads in a
    /// process that `multiprocessing` has forked, and any search there would hang.
    fn watch(&self, lanes: usize, threads: usize, lane: &(impl Fn() + Sync)) -> PyResult<()> {
        let pool = || rayon::ThreadPoolBuilder::new().num_threads(threads).stack_size(STACK_BYTES);
        let refused = |cause: &dyn std::error::Error| {
            self.watcher.trap.cancel.cancel();
            PyRuntimeError::new_err(format!("cannot start a thread: {cause}"))
        };
        thread::scope(|scope| {
            // Nothing is sent: the channel closes when the last lane ends, even by a panic.
            let (alive, ended) = mpsc::channel::<()>();
            for _ in 0..lanes {
                let (pool, alive) = (pool().build().map_err(|e| refused(&e))?, alive.clone());
                let run = move || {
                    pool.install(lane);
                    drop(alive);
                };
                thread::Builder::new().spawn_scoped(scope, run).map_err(|e| refused(&e))?;
            }
            drop(alive);
            while ended.recv_timeout(TICK) == Err(RecvTimeoutError::Timeout) {
                self.watcher.tick();
            }
            Ok(())
        })
    }
}
