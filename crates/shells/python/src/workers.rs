//! The workers behind an executor of Python; see `fusee._cluster`.

use fusee::Workers;
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;

pub struct Executor {
    adapter: Py<PyAny>,
    slots: usize,
}

impl Executor {
    pub fn new(py: Python, adapter: Py<PyAny>) -> PyResult<Self> {
        Ok(Self { slots: adapter.getattr(py, "slots")?.extract(py)?, adapter })
    }
}

impl Workers for Executor {
    fn slots(&self) -> usize {
        self.slots
    }

    fn submit(&self, job: Vec<u8>, is_needless: &dyn Fn() -> bool) -> Result<Vec<u8>, String> {
        let failed = |error: PyErr| error.to_string();
        if is_needless() {
            return Err("interrupted".into());
        }
        let running = Python::attach(|py| self.adapter.call_method1(py, "start", (job,))).map_err(failed)?;
        // `is_needless` may wait for a lock, so it is asked without the GIL.
        while !is_needless() {
            let waited = Python::attach(|py| -> PyResult<_> {
                let result: Option<PyBackedBytes> = running.call_method0(py, "wait")?.extract(py)?;
                Ok(result.map(|bytes| bytes.to_vec()))
            });
            if let Some(result) = waited.map_err(failed)? {
                return Ok(result);
            }
        }
        Python::attach(|py| running.call_method0(py, "cancel")).map_err(failed)?;
        Err("interrupted".into())
    }
}
