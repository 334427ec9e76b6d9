"""A script that is being run and recorded, and the report on it at any moment."""

import threading

from mcterm.debugging import comparison
from mcterm.debugging.process import ScriptProcess
from mcterm.debugging.recording import ScriptRecord
from mcterm.debugging.report import Report
from mcterm.debugging.reporting import report_on
from mcterm.support.signals import on_stop_request
from mcterm.support.threads import in_background


class ScriptRun:
    """A thread takes in what the probe sends."""

    def __init__(self, process: ScriptProcess, variable: str | None) -> None:
        self.process, self._variable = process, variable
        self._record, self._lock = ScriptRecord(), threading.Lock()
        self._final: Report | None = None
        self._reading = in_background(self._read)

    @property
    def episodes(self) -> int:
        return self._record.episodes

    def wait(self, seconds: float) -> bool:
        """Returns whether the script is over."""
        try:
            self._reading.result(seconds)
        except TimeoutError:
            return False
        return True

    def report(self) -> Report:
        """As things stand, and fixed so. Raises InputError if there is nothing to report on."""
        with self._lock:
            if self._record.ending:
                self._final = self._final or report_on(self._record, self._variable)
                return self._final
            record = self._record.copy()
        return report_on(record, self._variable)

    def final_report(self) -> Report:
        """Once the script has ended, or been ended by Ctrl+C or a signal."""
        with on_stop_request(self.process.interrupt):
            if not self.wait(0):
                comparison.warm_up()
            while not self.wait(0.2):  # a wait with no end would not hear Ctrl+C on Windows
                pass
        return self.report()

    def _read(self) -> None:
        while not self._record.ending:
            message = self.process.read()
            with self._lock:
                self._record.take(*message)
